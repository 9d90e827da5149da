description: A preview has its own host and names, adopts nothing, and can be destroyed with its data.
app:
  name: shop
  team: core
  routing: {host: shop.apps.example.com, priority: 10}
  resources:
    buckets: [{name: uploads, import: old-bucket, versioning: true, take_over: []}]
    databases:
      - {name: main, engine: postgres}
      - {name: carts, deletion_protection: true}
environment: staging
preview: pr-12
assert:
  - backend.s3.key == "apps/core/shop/pr-12/terraform.tfstate"
  - output.service_url == "https://pr-12-shop.apps.example.com"
  - written(aws_lb_listener_rule.routing.priority) == null
  - import == [] && aws_s3_bucket.bucket_uploads.bucket == "core-shop-pr-12-uploads-123456789012"
  - written(aws_s3_bucket.bucket_uploads.lifecycle) == null
  - aws_s3_bucket.bucket_uploads.force_destroy && aws_ecr_repository.ecr.force_delete
  - aws_db_instance.rds_main.skip_final_snapshot && written(aws_db_instance.rds_main.final_snapshot_identifier) == null
  - '!aws_db_instance.rds_main.deletion_protection && !aws_dynamodb_table.db_carts.deletion_protection_enabled'
