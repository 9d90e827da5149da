terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 6.0" }
  }
}

locals {
  name       = "${var.runtime.name}-jobs"
  task_group = "jobs:${var.runtime.name}"
  place      = "${var.runtime.region}:${var.account_id}"
  topic_arn  = "arn:aws:sns:${local.place}:${var.project}-alerts"
}

# Under an older boundary, the jobs would never start, and nobody would be told.
data "aws_iam_policy" "boundary" {
  arn = var.permissions_boundary

  lifecycle {
    postcondition {
      condition     = strcontains(self.policy, "ecs:RunTask")
      error_message = "The foundation's permissions boundary does not allow jobs yet. Apply the foundation again."
    }
  }
}

resource "aws_scheduler_schedule_group" "this" {
  name = var.runtime.name
}

resource "aws_iam_role" "this" {
  name                 = local.name
  permissions_boundary = data.aws_iam_policy.boundary.arn

  assume_role_policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Action    = "sts:AssumeRole"
      Principal = { Service = ["events.amazonaws.com", "scheduler.amazonaws.com"] }
      Condition = { StringEqualsIfExists = { "aws:SourceAccount" = var.account_id } }
    }]
  })
}

resource "aws_iam_role_policy" "this" {
  name = "run-jobs"
  role = aws_iam_role.this.name

  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Effect    = "Allow"
        Action    = "ecs:RunTask"
        Resource  = [for family in values(var.families) : "arn:aws:ecs:${local.place}:task-definition/${family}:*"]
        Condition = { ArnEquals = { "ecs:cluster" = var.runtime.cluster_arn } }
      },
      { Effect = "Allow", Action = "ecs:TagResource", Resource = "arn:aws:ecs:${local.place}:task/${var.runtime.cluster_name}/*", Condition = { StringEquals = { "ecs:CreateAction" = "RunTask" } } },
      { Effect = "Allow", Action = "iam:PassRole", Resource = [var.runtime.task_role_arn, var.runtime.execution_role_arn] },
      { Effect = "Allow", Action = "sns:Publish", Resource = local.topic_arn },
    ]
  })
}

resource "aws_cloudwatch_event_rule" "failed" {
  count = var.alarms ? 1 : 0

  name        = local.name
  description = "A job could not start, or has exited with an error."

  event_pattern = jsonencode({
    source      = ["aws.ecs"]
    detail-type = ["ECS Task State Change"]
    detail = {
      clusterArn = [var.runtime.cluster_arn]
      group      = [local.task_group]
      lastStatus = ["STOPPED"]
      "$or"      = [{ stopCode = ["TaskFailedToStart"] }, { containers = { exitCode = [{ anything-but = 0 }] } }]
    }
  })
}

resource "aws_cloudwatch_event_target" "failed" {
  count = var.alarms ? 1 : 0

  rule      = aws_cloudwatch_event_rule.failed[0].name
  target_id = "alerts"
  arn       = local.topic_arn
  role_arn  = aws_iam_role.this.arn
}
