terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 6.0" }
  }
}

locals {
  name = "${var.prefix}-${var.name}"
}

resource "aws_ssm_parameter" "this" {
  name        = local.name
  description = var.description
  type        = "SecureString"
  value       = "unset"

  # The real value is set outside Terraform.
  lifecycle {
    ignore_changes = [value]
  }
}
