name: shop

service:
  image: europe-docker.pkg.dev/acme-build/apps/shop:1.4.0
  public: true
  min_instances: 1

environment:
  LOG_LEVEL: info

buckets:
  - name: uploads
    env: UPLOADS_URL
  - name: exports
    versioning: false
    expire_days: 30

topics:
  - name: orders
    env: ORDERS_TOPIC
    subscriptions:
      - name: mail
        env: MAIL_SUBSCRIPTION
      - name: invoices
        env: INVOICES_SUBSCRIPTION
        ack_seconds: 60

environments:
  staging:
    environment: {LOG_LEVEL: debug}
  prod:
    service: {memory: 1Gi, min_instances: 2}
    topics:
      - name: orders
        subscriptions:
          - {name: invoices, retention_days: 31}
