terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 6.0" }
  }
}

locals {
  # Another repository in ECR: its account, its region and its name.
  other_repository = try(regex("^([0-9]{12})\\.dkr\\.ecr\\.([a-z0-9-]+)\\.amazonaws\\.com/([^:@]+)", var.image), null)
  repository_arn   = local.other_repository == null ? var.repository_arn : format("arn:aws:ecr:%[2]s:%[1]s:repository/%[3]s", local.other_repository...)

  # Tasks could read each other's secrets through a shared execution role, and
  # it pulls only from this account and region. An app that needs more has its own.
  execution_roles = length(var.secrets) > 0 || local.other_repository != null ? ["${var.name}-exec"] : []
}

resource "aws_cloudwatch_log_group" "this" {
  name              = var.name
  retention_in_days = 30
}

resource "aws_iam_role" "execution" {
  count = length(local.execution_roles)

  name                 = local.execution_roles[count.index]
  permissions_boundary = var.permissions_boundary
  assume_role_policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Action    = "sts:AssumeRole"
      Principal = { Service = "ecs-tasks.amazonaws.com" }
      Condition = { StringEqualsIfExists = { "aws:SourceAccount" = var.account_id } }
    }]
  })
}

resource "aws_iam_role_policy" "execution" {
  count = length(local.execution_roles)

  name = "start-tasks"
  role = aws_iam_role.execution[count.index].name
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = concat([
      { Effect = "Allow", Action = "ecr:GetAuthorizationToken", Resource = "*" },
      { Effect = "Allow", Action = ["ecr:BatchCheckLayerAvailability", "ecr:BatchGetImage", "ecr:GetDownloadUrlForLayer"], Resource = local.repository_arn },
      { Effect = "Allow", Action = ["logs:CreateLogStream", "logs:PutLogEvents"], Resource = "${aws_cloudwatch_log_group.this.arn}:*" },
      ], [
      for arns in [values(var.secrets)] : { Effect = "Allow", Action = "ssm:GetParameters", Resource = arns } if length(arns) > 0
    ])
  })
}
