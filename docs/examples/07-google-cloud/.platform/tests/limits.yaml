description: What Google Cloud would refuse during the apply is refused at its line.
app:
  name: shop
  service: {image: shop}
  buckets: [{name: Uploads}]
  topics: [{name: orders, subscriptions: [{name: mail, ack_seconds: 601}]}]
environment: prod
set: {project: acme}
error: [Uploads, ack_seconds]
