description: Each setting of the service reaches its resource.
app:
  name: shop
  team: core
  cloud_name: store
  routing: {host: shop.example.com, priority: 7, deregistration_delay: 0}
  compute:
    cpu: 256
    memory: 512
    port: 81
    desired_count: 0
    user: "0"
    readonly_root_filesystem: false
    image_tag: 1.10
    health_check: /up
    health_check_matcher: 200-299
    trusted_service: lambda.amazonaws.com
  alarms: {cpu_threshold: 61, memory_threshold: 62, error_5xx_threshold: 63}
  environment: {LOG_LEVEL: debug}
assert:
  - aws_ecs_service.main.name == "store" && aws_ecs_service.main.desired_count == 0
  - aws_ecs_service.main.load_balancer[0].container_port == 81
  - aws_lb_listener_rule.routing.priority == 7
  - aws_lb_target_group.routing.port == 81 && aws_lb_target_group.routing.deregistration_delay == 0
  - aws_lb_target_group.routing.health_check[0].path == "/up"
  - aws_lb_target_group.routing.health_check[0].matcher == "200-299"
  - jsondecode(aws_iam_role.task.assume_role_policy).Statement[0].Principal.Service == "lambda.amazonaws.com"
  - aws_ecs_task_definition.main.cpu == 256 && aws_ecs_task_definition.main.memory == 512
  - |
    alltrue([for c in jsondecode(aws_ecs_task_definition.main.container_definitions) :
      c.user == "0" && !c.readonlyRootFilesystem && c.portMappings[0].containerPort == 81 &&
      c.environment == [{name = "LOG_LEVEL", value = "debug"}] && strcontains(written(c.image), ":1.10")
    ])
  - |
    {for name, alarm in aws_cloudwatch_metric_alarm : name => alarm.threshold} ==
    {alarm_cpu_high = 61, alarm_memory_high = 62, alarm_unhealthy_targets = 1, alarm_target_5xx = 63}
