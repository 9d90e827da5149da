description: A preview has its own names and state, and nothing stops its destruction.
app: ../../app.yaml
environment: staging
preview: pr-12
set: {project: acme}
assert:
  - backend.gcs.prefix == "shop/pr-12"
  - google_cloud_run_v2_service.service.name == "shop-pr-12"
  - '!google_cloud_run_v2_service.service.deletion_protection'
  - google_storage_bucket.bucket_uploads.force_destroy
  - written(google_storage_bucket.bucket_uploads.lifecycle) == null
