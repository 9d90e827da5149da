terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 6.0" }
  }
}

locals {
  cron = "^cron\\((\\S+) +(\\S+) +(\\S+) +(\\S+) +(\\S+) +(\\S+)\\)$"

  # The values of minutes, hours, day of the month, month, day of the week and year.
  weekday = "0?[1-7]|SUN|MON|TUE|WED|THU|FRI|SAT"
  values = [
    "[0-5]?[0-9]",
    "[01]?[0-9]|2[0-3]",
    "(0?[1-9]|[12][0-9]|3[01]|L)W?|\\?",
    "0?[1-9]|1[0-2]|JAN|FEB|MAR|APR|MAY|JUN|JUL|AUG|SEP|OCT|NOV|DEC",
    "(${local.weekday})(L|#[1-5])?|L|\\?",
    "19[7-9][0-9]|2[01][0-9]{2}",
  ]

  # A field is a list of parts. Each is *, a value or a range, and may have a step.
  parts = [for value in local.values : "^(\\*|(${value})(-(${value}))?)(/0*[1-9][0-9]*)?$"]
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
