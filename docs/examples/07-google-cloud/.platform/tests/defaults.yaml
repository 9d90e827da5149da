description: What an app leaves out is private, and keeps its data.
app:
  name: shop
  service: {image: shop}
  buckets: [{name: uploads}]
  topics: [{name: orders, subscriptions: [{name: mail}]}]
environment: staging
set: {project: acme}
assert:
  - backend.gcs.prefix == "shop/staging"
  - '!google_cloud_run_v2_service.service.invoker_iam_disabled'
  - google_cloud_run_v2_service.service.deletion_protection
  - google_cloud_run_v2_service.service.template[0].containers[0].resources[0].cpu_idle
  - written(google_cloud_run_v2_service.service.template[0].service_account) == "google_service_account.account.email"
  - google_storage_bucket.bucket_uploads.name == "acme-shop-staging-uploads"
  - google_storage_bucket.bucket_uploads.versioning[0].enabled
  - '!google_storage_bucket.bucket_uploads.force_destroy'
  - written(google_storage_bucket.bucket_uploads.lifecycle_rule) == null
  - google_storage_bucket.bucket_uploads.lifecycle[0].prevent_destroy
  - google_pubsub_subscription.subscription_orders_mail.message_retention_duration == "604800s"
  - google_pubsub_subscription.subscription_orders_mail.lifecycle[0].prevent_destroy
