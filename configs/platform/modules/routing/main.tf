terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 6.0" }
  }
}

locals {
  name = replace(var.name, "_", "-")
  host = lower(var.host)
}

resource "aws_lb_target_group" "this" {
  name                 = local.name
  vpc_id               = var.vpc_id
  target_type          = "ip"
  protocol             = "HTTP"
  port                 = var.port
  deregistration_delay = var.deregistration_delay

  health_check {
    path                = var.health_check
    matcher             = var.health_check_matcher
    interval            = 15
    healthy_threshold   = 2
    unhealthy_threshold = 6
  }

  # ECS registers each task with its own port, and a group in use cannot be replaced.
  lifecycle {
    ignore_changes = [port]
  }
}

resource "aws_lb_listener_rule" "this" {
  listener_arn = var.listener_arn
  priority     = var.any_priority ? null : var.priority

  condition {
    host_header {
      values = [local.host]
    }
  }

  dynamic "condition" {
    for_each = length(var.paths) > 0 ? [true] : []

    content {
      path_pattern {
        values = var.paths
      }
    }
  }

  action {
    type             = "forward"
    target_group_arn = aws_lb_target_group.this.arn
  }
}

resource "aws_route53_record" "this" {
  count = var.dns_record ? 1 : 0

  zone_id = var.zone_id
  name    = local.host
  type    = "A"

  alias {
    name                   = var.load_balancer_dns_name
    zone_id                = var.load_balancer_zone_id
    evaluate_target_health = false
  }
}
