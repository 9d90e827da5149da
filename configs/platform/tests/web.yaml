description: An app with a host, at the platform's defaults.
app:
  name: shop
  team: core
  routing: {host: shop.example.com, priority: 1}
assert:
  - output.service_url == "https://shop.example.com"
  - aws_route53_record.routing.name == "shop.example.com"
  - aws_lb_listener_rule.routing.condition[0].host_header[0].values == ["shop.example.com"]
  - aws_lb_target_group.routing.port == 8000 && aws_lb_target_group.routing.deregistration_delay == 30
  - aws_lb_target_group.routing.health_check[0].path == "/health"
  - aws_lb_target_group.routing.health_check[0].matcher == "200"
  - jsondecode(aws_iam_role.task.assume_role_policy).Statement[0].Principal.Service == "ecs-tasks.amazonaws.com"
  - aws_ecs_task_definition.main.cpu == 512 && aws_ecs_task_definition.main.memory == 1024
  - jsondecode(aws_ecs_task_definition.main.container_definitions)[0].user == "1000"
  - jsondecode(aws_ecs_task_definition.main.container_definitions)[0].readonlyRootFilesystem
  - written(aws_ecs_task_definition.main.execution_role_arn) == "data.aws_iam_role.platform_execution.arn"
  - aws_ecs_service.main.desired_count == 1
  - aws_ecs_service.main.load_balancer[0].container_port == 8000
  # AWS refuses a service whose target group has no load balancer yet.
  - aws_ecs_service.main.depends_on == [aws_lb_listener_rule.routing]
  - |
    {for name, alarm in aws_cloudwatch_metric_alarm : name => alarm.threshold} ==
    {alarm_cpu_high = 80, alarm_main_no_tasks = 1, alarm_memory_high = 80, alarm_unhealthy_targets = 1, alarm_target_5xx = 10}
