terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 6.0" }
  }
}

locals {
  # Minutes, hours, day of the month, month, day of the week and year, each with the numbers that it may have.
  cron   = "^cron\\((\\S+) +(\\S+) +(\\S+) +(\\S+) +(\\S+) +(\\S+)\\)$"
  bounds = [[0, 59], [0, 23], [1, 31], [1, 12], [1, 7], [1970, 2199]]
}

module "task" {
  source = "../task"

  runtime     = var.runtime
  name        = "job-${var.name}"
  command     = var.command
  cpu         = var.cpu
  memory      = var.memory
  environment = var.environment
}

resource "aws_scheduler_schedule" "this" {
  name                         = var.name
  group_name                   = var.scheduler.group
  schedule_expression          = var.schedule
  schedule_expression_timezone = var.timezone

  flexible_time_window {
    mode = "OFF"
  }

  target {
    arn      = var.runtime.cluster_arn
    role_arn = var.scheduler.role_arn

    ecs_parameters {
      task_definition_arn = module.task.arn
      launch_type         = "FARGATE"
      group               = var.scheduler.task_group
      propagate_tags      = "TASK_DEFINITION"

      network_configuration {
        subnets         = var.runtime.subnet_ids
        security_groups = var.runtime.security_group_ids
      }
    }

    # This is about starting the task. One that has run and failed is not run again.
    retry_policy {
      maximum_retry_attempts       = 3
      maximum_event_age_in_seconds = 3600
    }
  }
}
