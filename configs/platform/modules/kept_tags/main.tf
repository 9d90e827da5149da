terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 6.0" }
  }
}

# The provider gives a resource the app's tags, and removes any others. These are the others of an adopted one.
data "aws_default_tags" "this" {
  count = length(var.arn[*])
}

data "aws_resourcegroupstaggingapi_resources" "this" {
  count = length(var.arn[*])

  resource_arn_list = [var.arn]
}
