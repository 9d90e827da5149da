description: A queue has a dead-letter queue, and both are guarded.
app:
  name: shop
  team: core
  resources:
    queues:
      - {name: jobs, env: JOBS_URL}
      - {name: send-receipts, cloud_name: mail, visibility_timeout: 0, retention_seconds: 60, max_receive_count: 5}
assert:
  - values(aws_sqs_queue)[*].name == ["core-shop-jobs", "core-shop-jobs-dlq", "core-shop-mail", "core-shop-mail-dlq"]
  - values(aws_sqs_queue)[*].lifecycle[0].prevent_destroy == [true, true, true, true]
  - aws_sqs_queue.queue_jobs.visibility_timeout_seconds == 30 && aws_sqs_queue.queue_jobs.message_retention_seconds == 345600
  - aws_sqs_queue.queue_send-receipts.visibility_timeout_seconds == 0 && aws_sqs_queue.queue_send-receipts.message_retention_seconds == 60
  - '[for p in aws_sqs_queue_redrive_policy : jsondecode(p.redrive_policy).maxReceiveCount] == [3, 5]'
  - written(jsondecode(aws_sqs_queue_redrive_policy.queue_jobs.redrive_policy).deadLetterTargetArn) == "aws_sqs_queue.queue_jobs_dlq.arn"
  - contains(jsondecode(aws_iam_role_policy.policy_queue_send_receipts.policy).Statement[0].Action, "sqs:SendMessage")
  - written(jsondecode(aws_ecs_task_definition.main.container_definitions)[0].environment[0].value) == "aws_sqs_queue.queue_jobs.url"
