app: {name: shop, team: sthree, resources: {buckets: [{name: a}]}}
error: S3 reserves names
