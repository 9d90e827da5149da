description: A bucket is private, encrypted and guarded, and the app may use it.
app:
  name: shop
  team: core
  resources:
    buckets:
      - {name: uploads, env: UPLOADS}
      - {name: tmp-files, cloud_name: tmp, versioning: no, expire_days: 9}
assert:
  - values(aws_s3_bucket)[*].bucket == ["core-shop-tmp-123456789012", "core-shop-uploads-123456789012"]
  - values(aws_s3_bucket)[*].lifecycle[0].prevent_destroy == [true, true]
  - values(aws_s3_bucket_public_access_block)[*].restrict_public_buckets == [true, true]
  - keys(aws_s3_bucket_server_side_encryption_configuration) == ["bucket_tmp-files", "bucket_uploads"]
  - aws_s3_bucket_versioning.bucket_uploads.versioning_configuration[0].status == "Enabled"
  - aws_s3_bucket_versioning.bucket_tmp-files.versioning_configuration[0].status == "Suspended"
  - written(aws_s3_bucket_versioning.bucket_uploads.lifecycle) == null
  - written(aws_s3_bucket_lifecycle_configuration.bucket_uploads.rule[0].expiration) == null
  - aws_s3_bucket_lifecycle_configuration.bucket_tmp-files.rule[0].expiration[0].days == 9
  - aws_iam_role_policy.policy_bucket_tmp_files.name == "bucket-tmp-files"
  - written(jsondecode(aws_iam_role_policy.policy_bucket_uploads.policy).Statement[0].Resource[0]) == "aws_s3_bucket.bucket_uploads.arn"
  - |
    jsondecode(aws_ecs_task_definition.main.container_definitions)[0].environment ==
    [{name = "UPLOADS", value = "core-shop-uploads-123456789012"}]
