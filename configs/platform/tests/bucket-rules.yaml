description: A bucket refuses plain HTTP and aborts old uploads, unless its team has a policy and rules of their own.
app:
  name: shop
  team: core
  resources:
    buckets:
      - {name: files, expire_versions_days: 30}
      - {name: own, https_only: false, abort_uploads_days: 0}
assert:
  - keys(aws_s3_bucket_policy) == ["bucket_files"] && keys(aws_s3_bucket_lifecycle_configuration) == ["bucket_files"]
  - jsondecode(aws_s3_bucket_policy.bucket_files.policy).Statement[0].Condition.Bool["aws:SecureTransport"] == "false"
  - aws_s3_bucket_lifecycle_configuration.bucket_files.rule[0].noncurrent_version_expiration[0].noncurrent_days == 30
  - written(aws_s3_bucket_lifecycle_configuration.bucket_files.rule[0].expiration[0].days) == null
  - aws_s3_bucket_lifecycle_configuration.bucket_files.rule[0].abort_incomplete_multipart_upload[0].days_after_initiation == 7
