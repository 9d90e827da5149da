terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 6.0" }
  }
}

variable "path" {
  description = "The SSM path that the settings go under."
  type        = string
}

variable "values" {
  description = "The settings by name."
  type        = map(string)
}

resource "aws_ssm_parameter" "this" {
  for_each = var.values

  name  = "${var.path}/${each.key}"
  type  = "String"
  value = each.value
}
