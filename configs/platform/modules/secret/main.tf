terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 6.0" }
  }
}

locals {
  # An ARN ends in parameter/key for the name key, and in parameter/a/key for /a/key.
  name = var.import_id == null ? "${var.prefix}-${var.cloud_name}" : replace(var.import_id, "/^arn:[^/]*(/([^/]*)$)?/", "$2")
}

module "kept_tags" {
  source = "../kept_tags"

  arn = var.import_id != null ? "arn:aws:ssm:${var.region}:${var.account_id}:parameter/${trimprefix(local.name, "/")}" : null
}

resource "aws_ssm_parameter" "this" {
  name        = local.name
  description = var.description
  type        = "SecureString"
  tags        = module.kept_tags.tags

  # The real value is set outside Terraform, and stays out of the state.
  value_wo         = "unset"
  value_wo_version = 1

  # Terraform never overwrites it. Setting this also clears a value that is in the state, as after an import.
  overwrite = false

  # AWS changes none of these without a new value.
  lifecycle {
    ignore_changes = [allowed_pattern, description, type, value_wo_version]
  }
}
