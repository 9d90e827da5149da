description: The addresses of an app with every kind of item. It has only long-standing fields, so that --base can compare it with any release.
app:
  name: shop
  team: core
  routing: {host: shop.apps.example.com, priority: 20}
  resources:
    buckets: [{name: tmp-files, expire_days: 7}]
    databases: [{name: user-events}, {name: order_history, engine: postgres, password_env: DB_PASSWORD}]
    secrets: [{name: payment-key, env: PAYMENT_KEY}]
    queues: [{name: send-receipts}]
set: {project: acme}
assert:
  - backend.s3.bucket == "acme-state-123456789012-eu-central-1" && backend.s3.key == "apps/core/shop/terraform.tfstate"
  - keys(aws_s3_bucket) == ["bucket_tmp-files"] && keys(aws_dynamodb_table) == ["db_user-events"]
  - keys(aws_db_instance) == ["rds_order_history"] && keys(aws_security_group) == ["postgres_clients", "rds_order_history"]
  - keys(aws_ssm_parameter) == ["rds_order_history_password", "secret_payment-key"]
  - keys(aws_sqs_queue) == ["queue_send-receipts", "queue_send-receipts_dlq"]
  - keys(aws_iam_role) == ["main_execution", "task"]
  - |
    keys(aws_iam_role_policy) == [
      "main_execution", "policy_bucket_tmp_files", "policy_db_user_events", "policy_queue_send_receipts",
      "policy_rds_order_history", "policy_secret_payment_key", "task_logs",
    ]
  # Only what holds data is guarded.
  - written(aws_ssm_parameter.rds_order_history_password.lifecycle[0].prevent_destroy) == null
  - written(aws_security_group.rds_order_history.lifecycle[0].prevent_destroy) == null
