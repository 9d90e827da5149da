name: shop
team: core

routing:
  priority: 10

resources:
  buckets:
    - name: uploads
      env: UPLOADS_BUCKET
  databases:
    - name: carts
      engine: dynamodb
      deletion_protection: true
      env: CARTS_TABLE

environments:
  staging:
    routing: {host: shop.staging.example.com}
  prod:
    routing: {host: shop.prod.example.com}
    compute: {desired_count: 3}
  "pr-*":
    alarms: {enabled: false}
