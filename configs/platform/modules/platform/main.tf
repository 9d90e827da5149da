terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 6.0" }
  }
}

locals {
  name   = join("-", compact([var.cloud_name == null ? "${var.team}-${var.app}" : var.cloud_name, var.environment]))
  routed = var.host != null
  host   = var.preview && local.routed ? "${replace(var.environment, "_", "-")}-${var.host}" : var.host

  own_tags = { for key, value in { team = var.team, app = var.app, environment = var.environment } : key => value if value != null }

  longest = local.routed ? 32 : 59
  room    = "${local.routed ? "a target group allows" : "its IAM roles leave room for"} ${local.longest} characters"
}

data "aws_vpc" "this" {
  tags = { Name = var.project }
}

data "aws_subnets" "private" {
  tags = { tier = "private" }

  filter {
    name   = "vpc-id"
    values = [data.aws_vpc.this.id]
  }
}

data "aws_security_group" "tasks" {
  name   = "${var.project}-tasks"
  vpc_id = data.aws_vpc.this.id
}

data "aws_ecs_cluster" "this" {
  cluster_name = var.project
}

data "aws_iam_role" "execution" {
  name = "${var.project}-execution-${var.region}"
}

data "aws_lb" "this" {
  count = local.routed ? 1 : 0

  name = var.project
}

data "aws_lb_listener" "https" {
  count = local.routed ? 1 : 0

  load_balancer_arn = data.aws_lb.this[0].arn
  port              = 443
}

data "aws_route53_zone" "this" {
  count = local.routed ? 1 : 0

  name         = replace(lower(var.host), "/^[^.]*\\./", "")
  private_zone = false
}
