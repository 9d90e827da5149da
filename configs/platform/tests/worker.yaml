description: An app with no host gets a service and its alarms, and no routing.
app: {name: mailer, team: core}
assert:
  - keys(aws_ecr_repository) == ["ecr"]
  # A service may be running an image that has lost its tag.
  - |
    [for rule in jsondecode(aws_ecr_lifecycle_policy.ecr_current.policy).rules : rule.selection.tagPrefixList] == [["expire-"]]
  - keys(aws_iam_role) == ["task"] && keys(aws_iam_role_policy) == ["task_logs"]
  - keys(aws_cloudwatch_metric_alarm) == ["alarm_cpu_high", "alarm_main_no_tasks", "alarm_memory_high"]
  - aws_cloudwatch_log_group.main.name == "core-mailer"
  - aws_ecs_task_definition.main.family == "core-mailer"
  - aws_ecr_repository.ecr.lifecycle[0].prevent_destroy
  - written(aws_ecs_service.main.load_balancer) == null
  - written(aws_ecs_service.main.depends_on) == null && written(aws_ecs_task_definition.main.depends_on) == null
  - '!can(aws_lb_target_group) && !can(aws_lb_listener_rule) && !can(aws_route53_record)'
  - '!can(data.aws_lb) && !can(data.aws_route53_zone) && !can(output.service_url)'
  # A fixed count is a range of one value.
  - aws_ecs_service.main.desired_count == 1 && written(aws_ecs_service.main.lifecycle) == null
  - '!can(aws_appautoscaling_target) && !can(aws_scheduler_schedule_group) && !can(output.release)'
  - jsondecode(aws_ecs_task_definition.main.container_definitions)[0].linuxParameters.tmpfs[*].containerPath == ["/tmp"]
  - provider.aws.default_tags[0].tags == {team = "core", app = "mailer"}
