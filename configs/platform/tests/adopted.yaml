description: An adopted resource keeps its name, and the settings that the app does not take over.
app:
  name: shop
  team: core
  resources:
    buckets: [{name: a, import: old.files, versioning: true, take_over: [], https_only: false, abort_uploads_days: 0}]
    secrets: [{name: a, import: /old/key}]
    queues:
      - {name: a, import: "https://sqs.eu-central-1.amazonaws.com/123456789012/old", retention_seconds: 60, visibility_timeout: 1, take_over: []}
    databases:
      - {name: a, import: Old_Events, hash_key: id, deletion_protection: false, take_over: []}
      - name: b
        engine: postgres
        import: old-main
        engine_version: 16
        instance_class: db.t3.micro
        allocated_storage: 20
        backup_retention_period: 7
        multi_az: false
        deletion_protection: true
assert:
  - length(import) == 5
  - 'one([for i in import : i.id if written(i.to) == "aws_s3_bucket.bucket_a"]) == "old.files"'
  - aws_s3_bucket.bucket_a.bucket == "old.files" && aws_ssm_parameter.secret_a.name == "/old/key"
  - '!can(aws_s3_bucket_public_access_block) && !can(aws_s3_bucket_server_side_encryption_configuration)'
  - '!can(aws_s3_bucket_lifecycle_configuration)'
  - values(aws_sqs_queue)[*].name == ["old"] && !can(aws_sqs_queue_redrive_policy)
  - aws_dynamodb_table.db_a.name == "Old_Events" && written(aws_dynamodb_table.db_a.ttl) == null
  - written(aws_dynamodb_table.db_a.point_in_time_recovery) == null && written(aws_dynamodb_table.db_a.server_side_encryption) == null
  - aws_db_instance.rds_b.identifier == "old-main" && written(aws_db_instance.rds_b.password) == null
  - written(aws_db_instance.rds_b.vpc_security_group_ids) == null && written(aws_db_instance.rds_b.db_subnet_group_name) == null
