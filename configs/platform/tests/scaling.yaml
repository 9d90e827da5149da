description: An app without a host scales on its queue. A worker that is stopped has no alarm.
app:
  name: mailer
  team: core
  compute:
    image: 210987654321.dkr.ecr.us-east-1.amazonaws.com/tools/mailer:3
    readonly_root_filesystem: false
    scaling: {max: 5, queue: mail, backlog: 10}
  workers:
    - {name: plain, command: [a], scaling: {max: 3}}
    - {name: tuned, command: [b], scaling: {max: 3, cpu: 40, memory: 80}}
    - {name: stopped, command: [c], desired_count: 0}
  resources:
    queues: [{name: mail, fifo: true, max_age: 600}]
assert:
  - |
    {for name, policy in aws_appautoscaling_policy : name => policy.target_tracking_scaling_policy_configuration[0].target_value} ==
    {main_backlog = 10, worker_plain_cpu = 60, worker_tuned_cpu = 40, worker_tuned_memory = 80}
  - aws_ecs_service.worker_stopped.desired_count == 0 && !can(aws_cloudwatch_metric_alarm.alarm_worker_stopped_no_tasks)
  - aws_sqs_queue.queue_mail.name == "core-mailer-mail.fifo" && aws_sqs_queue.queue_mail_dlq.name == "core-mailer-mail-dlq.fifo"
  - aws_sqs_queue.queue_mail.fifo_queue && aws_sqs_queue.queue_mail_dlq.fifo_queue
  - aws_cloudwatch_metric_alarm.alarm_queue_mail_old_message.threshold == 600
  # The shared role cannot pull from another account.
  - jsondecode(aws_iam_role_policy.main_execution.policy).Statement[1].Resource == "arn:aws:ecr:us-east-1:210987654321:repository/tools/mailer"
  - length(jsondecode(aws_iam_role_policy.main_execution.policy).Statement) == 3
  - '!can(jsondecode(aws_ecs_task_definition.main.container_definitions)[0].linuxParameters)'
