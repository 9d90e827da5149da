description: The example app, with its overlay for prod.
app: ../../app.yaml
environment: prod
set: {project: acme, region: europe-west4}
assert:
  - google_cloud_run_v2_service.service.location == "europe-west4"
  - google_cloud_run_v2_service.service.invoker_iam_disabled
  - google_cloud_run_v2_service.service.template[0].scaling[0].min_instance_count == 2
  - google_cloud_run_v2_service.service.template[0].containers[0].resources[0].limits.memory == "1Gi"
  - >-
    google_cloud_run_v2_service.service.template[0].containers[0].env[*].name
    == ["INVOICES_SUBSCRIPTION", "LOG_LEVEL", "MAIL_SUBSCRIPTION", "ORDERS_TOPIC", "UPLOADS_URL"]
  - google_cloud_run_v2_service.service.template[0].containers[0].env[4].value == "gs://acme-shop-prod-uploads"
  - '!google_storage_bucket.bucket_exports.versioning[0].enabled'
  - google_storage_bucket.bucket_exports.lifecycle_rule[0].condition[0].age == 30
  - google_pubsub_subscription.subscription_orders_invoices.ack_deadline_seconds == 60
  - google_pubsub_subscription.subscription_orders_invoices.message_retention_duration == "2678400s"
