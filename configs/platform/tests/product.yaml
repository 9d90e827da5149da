description: An API that scales, with a queue worker, a nightly job and migrations.
app:
  name: shop
  team: core
  tags: {cost-centre: retail}
  environment: {MODE: web, LOG_LEVEL: info}
  compute:
    image: example.com/shop:1
    command: [gunicorn, shop.wsgi]
    architecture: arm64
    writable: [/tmp, /app/cache]
    health_check_grace_period: 90
    scaling: {min: 2, max: 10, cpu: 50, memory: 70, requests: 600}
  routing: {host: shop.example.com, priority: 10, paths: ["/api/*"]}
  workers:
    - {name: mail, command: [celery, worker], cpu: 256, memory: 512, environment: {MODE: mail}, scaling: {min: 1, max: 20, queue: jobs, backlog: 50}}
  jobs:
    - {name: nightly, command: [manage, report], schedule: "cron(0 3 ? * MON-FRI *)", timezone: Europe/Oslo, cpu: 1024, memory: 2048, environment: {MODE: job}}
    - {name: often, command: [manage, tidy], schedule: rate(5 minutes)}
  release: {command: [manage, migrate], cpu: 256, memory: 1024, environment: {MODE: release}}
  resources:
    queues: [{name: jobs}]
    databases: [{name: main, engine: postgres, url_env: DATABASE_URL, max_storage: 200}]
environment: staging
assert:
  - provider.aws.default_tags[0].tags == {team = "core", app = "shop", environment = "staging", cost-centre = "retail"}
  # All share the image, the role and the secrets.
  - |
    alltrue([for task in aws_ecs_task_definition :
      jsondecode(task.container_definitions)[0].image == "example.com/shop:1" &&
      jsondecode(task.container_definitions)[0].secrets[*].name == ["DATABASE_URL"] &&
      jsondecode(task.container_definitions)[0].linuxParameters.tmpfs[*].containerPath == ["/tmp", "/app/cache"] &&
      contains(jsondecode(task.container_definitions)[0].linuxParameters.tmpfs[0].mountOptions, "mode=1777") &&
      task.runtime_platform[0].cpu_architecture == "ARM64" && written(task.task_role_arn) == "aws_iam_role.task.arn"])
  - |
    {for name, task in aws_ecs_task_definition : name => join(" ", concat(
      jsondecode(task.container_definitions)[0].command, jsondecode(task.container_definitions)[0].environment[*].value, [task.cpu, task.memory]))} == {
      main        = "gunicorn shop.wsgi info web 512 1024"
      worker_mail = "celery worker info mail 256 512"
      job_nightly = "manage report info job 1024 2048"
      job_often   = "manage tidy info web 512 1024"
      release     = "manage migrate info release 256 1024"
    }
  - aws_lb_listener_rule.routing.condition[1].path_pattern[0].values == ["/api/*"]
  - aws_ecs_service.main.health_check_grace_period_seconds == 90
  - written(aws_ecs_service.worker_mail.load_balancer) == null
  - written(aws_ecs_service.main.lifecycle[0].ignore_changes) == "[desired_count]"
  - written(aws_ecs_service.worker_mail.lifecycle[0].ignore_changes) == "[desired_count]"
  - aws_appautoscaling_target.main.min_capacity == 2 && aws_appautoscaling_target.main.max_capacity == 10
  - |
    {for name, policy in aws_appautoscaling_policy : name => policy.target_tracking_scaling_policy_configuration[0].target_value} ==
    {main_cpu = 50, main_memory = 70, main_requests = 600, worker_mail_backlog = 50}
  - aws_scheduler_schedule.job_nightly.schedule_expression_timezone == "Europe/Oslo"
  - aws_scheduler_schedule.job_often.schedule_expression_timezone == "UTC"
  - contains(jsondecode(aws_cloudwatch_event_rule.scheduler_failed.event_pattern).detail.group, aws_scheduler_schedule.job_often.target[0].ecs_parameters[0].group)
  - keys(output.deployment.services) == ["core-shop-staging", "core-shop-staging-mail"]
  - aws_db_instance.rds_main.max_allocated_storage == 200
  - strcontains(written(aws_db_instance.rds_main.final_snapshot_identifier), "random_id.rds_main_snapshot.hex")
  - |
    keys(aws_cloudwatch_metric_alarm) == [
      "alarm_cpu_high", "alarm_main_no_tasks", "alarm_memory_high", "alarm_queue_jobs_dead_letters", "alarm_queue_jobs_old_message",
      "alarm_rds_main_cpu_high", "alarm_rds_main_storage_low", "alarm_scheduler_not_started", "alarm_target_5xx",
      "alarm_unhealthy_targets", "alarm_worker_mail_no_tasks",
    ]
