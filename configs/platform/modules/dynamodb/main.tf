terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 6.0" }
  }
}

locals {
  adopted = var.import_id != null
  name    = local.adopted ? regex("[^/]*$", var.import_id) : "${var.prefix}-${var.cloud_name}"

  # The provider leaves these blocks as they are in AWS when they are left out.
  unless_adopted = local.adopted ? [] : [true]
  manages_ttl    = !local.adopted || contains(var.take_over, "ttl")
  ttl_off        = local.manages_ttl && var.ttl_attribute == null
}

# To switch expiry off, AWS wants the name of the attribute that the table expires by.
data "aws_dynamodb_tables" "all" {
  count = local.ttl_off ? 1 : 0
}

data "aws_dynamodb_table" "current" {
  count = local.ttl_off ? (contains(coalesce(data.aws_dynamodb_tables.all[0].names, []), local.name) ? 1 : 0) : 0

  name = local.name
}

module "kept_tags" {
  source = "../kept_tags"

  arn = local.adopted ? "arn:aws:dynamodb:${var.region}:${var.account_id}:table/${local.name}" : null
}

resource "aws_dynamodb_table" "this" {
  name         = local.name
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = var.hash_key
  range_key    = var.range_key
  tags         = module.kept_tags.tags

  deletion_protection_enabled = var.deletion_protection && !var.disposable

  dynamic "attribute" {
    for_each = local.unless_adopted

    content {
      name = var.hash_key
      type = var.hash_key_type
    }
  }

  dynamic "attribute" {
    for_each = local.adopted ? [] : var.range_key[*]

    content {
      name = attribute.value
      type = var.range_key_type
    }
  }

  dynamic "ttl" {
    for_each = local.manages_ttl ? [true] : []

    content {
      enabled        = !local.ttl_off
      attribute_name = local.ttl_off ? one(flatten(data.aws_dynamodb_table.current[*].ttl[*].attribute_name)) : var.ttl_attribute
    }
  }

  dynamic "point_in_time_recovery" {
    for_each = local.unless_adopted

    content {
      enabled = true
    }
  }

  dynamic "server_side_encryption" {
    for_each = local.unless_adopted

    content {
      enabled = true
    }
  }

  # A table keeps what app.yaml has no field for. Each index is a resource of its own.
  lifecycle {
    ignore_changes = [
      billing_mode, global_secondary_index, local_secondary_index, on_demand_throughput,
      replica, stream_enabled, table_class,
    ]
  }
}
