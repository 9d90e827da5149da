terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 6.46" }
  }
}

locals {
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect   = "Allow"
      Action   = ["dynamodb:Query", "dynamodb:Scan"]
      Resource = "arn:aws:dynamodb:${var.region}:${var.account_id}:table/${var.table_cloud_name}/index/${var.name}"
    }]
  })
}

resource "aws_dynamodb_global_secondary_index" "this" {
  table_name = var.table
  index_name = var.name

  key_schema {
    attribute_name = var.hash_key
    attribute_type = var.hash_key_type
    key_type       = "HASH"
  }

  dynamic "key_schema" {
    for_each = var.range_key[*]

    content {
      attribute_name = key_schema.value
      attribute_type = var.range_key_type
      key_type       = "RANGE"
    }
  }

  projection {
    projection_type = upper(var.projection)
  }

  # A large table takes hours. An index that Terraform gives up on is in AWS, but not in the state.
  timeouts {
    create = "12h"
  }
}
