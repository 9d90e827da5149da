terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 6.0" }
  }
}

variable "prefix" {
  description = "The start of the topic's cloud name."
  type        = string
}

variable "name" {
  description = "The topic's name within the app."
  type        = string

  validation {
    condition     = can(regex("^[A-Za-z0-9_-]+$", var.name))
    error_message = "Use letters, digits, hyphens and underscores in a topic's name."
  }
}

variable "fifo" {
  description = "Whether messages keep their order."
  type        = bool
}

resource "aws_sns_topic" "this" {
  name              = "${var.prefix}-${var.name}${var.fifo ? ".fifo" : ""}"
  fifo_topic        = var.fifo
  kms_master_key_id = "alias/aws/sns"
}

output "arn" {
  description = "The topic's ARN."
  value       = aws_sns_topic.this.arn
}
