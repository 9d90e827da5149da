description: Each subscription belongs to its own topic, and cloud_name keeps the name of a renamed item.
app:
  name: shop
  service: {image: shop}
  buckets: [{name: files, cloud_name: uploads}]
  topics:
    - {name: sales, cloud_name: orders, subscriptions: [{name: mail}]}
    - {name: refunds, subscriptions: [{name: mail, cloud_name: letters}]}
environment: prod
set: {project: acme}
assert:
  - google_storage_bucket.bucket_files.name == "acme-shop-prod-uploads"
  - google_pubsub_topic.topic_sales.name == "shop-prod-orders"
  - google_pubsub_subscription.subscription_sales_mail.name == "shop-prod-orders-mail"
  - google_pubsub_subscription.subscription_refunds_mail.name == "shop-prod-refunds-letters"
  - written(google_pubsub_subscription.subscription_sales_mail.topic) == "google_pubsub_topic.topic_sales.id"
  - written(google_pubsub_subscription.subscription_refunds_mail.topic) == "google_pubsub_topic.topic_refunds.id"
