app: {name: shop, team: core, compute: {scaling: {max: 2, requests: 5}}}
error: gets requests to scale on
