description: An app with no host gets a service and its alarms, and no routing.
app: {name: mailer, team: core}
assert:
  - keys(aws_ecr_repository) == ["ecr"] && keys(aws_ecr_lifecycle_policy) == ["ecr"]
  - keys(aws_iam_role) == ["task"] && keys(aws_iam_role_policy) == ["task_logs"]
  - keys(aws_cloudwatch_metric_alarm) == ["alarm_cpu_high", "alarm_memory_high"]
  - aws_cloudwatch_log_group.main.name == "core-mailer"
  - aws_ecs_task_definition.main.family == "core-mailer"
  - aws_ecr_repository.ecr.lifecycle[0].prevent_destroy
  - written(aws_ecs_service.main.load_balancer) == null
  - written(aws_ecs_service.main.depends_on) == null && written(aws_ecs_task_definition.main.depends_on) == null
  - '!can(aws_lb_target_group) && !can(aws_lb_listener_rule) && !can(aws_route53_record)'
  - '!can(data.aws_lb) && !can(data.aws_route53_zone) && !can(output.service_url)'
