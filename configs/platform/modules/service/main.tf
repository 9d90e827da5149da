terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 6.0" }
  }
}

locals {
  scales     = var.scaling != null
  min        = local.scales ? var.scaling.min : var.desired_count
  dimensions = { ClusterName = var.runtime.cluster_name, ServiceName = aws_ecs_service.this.name }
}

module "task" {
  source = "../task"

  runtime        = var.runtime
  name           = var.name
  command        = var.command
  cpu            = var.cpu
  memory         = var.memory
  environment    = var.environment
  port           = var.port
  keep_revisions = true
}

resource "aws_ecs_service" "this" {
  name                              = module.task.family
  cluster                           = var.runtime.cluster_arn
  task_definition                   = module.task.arn
  launch_type                       = "FARGATE"
  desired_count                     = local.min
  propagate_tags                    = "SERVICE"
  health_check_grace_period_seconds = var.target == null ? null : var.target.grace_period

  network_configuration {
    subnets         = var.runtime.subnet_ids
    security_groups = var.runtime.security_group_ids
  }

  deployment_circuit_breaker {
    enable   = true
    rollback = true
  }

  dynamic "load_balancer" {
    for_each = var.target == null ? [] : [true]

    content {
      target_group_arn = var.target.arn
      container_name   = "app"
      container_port   = var.port
    }
  }
}
