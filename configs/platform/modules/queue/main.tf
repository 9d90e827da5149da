terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 6.0" }
  }
}

locals {
  adopted  = var.import_id != null
  name     = local.adopted ? regex("[^/]*$", var.import_id) : "${var.prefix}-${var.cloud_name}${var.fifo == true ? ".fifo" : ""}"
  fifo     = endswith(local.name, ".fifo")
  dlq      = "${trimsuffix(local.name, ".fifo")}-dlq${local.fifo ? ".fifo" : ""}"
  redrives = !local.adopted || contains(var.take_over, "redrive_policy")
  names    = local.redrives ? [local.name, local.dlq] : [local.name]
}

module "kept_tags" {
  source = "../kept_tags"

  arn = local.adopted ? "arn:aws:sqs:${var.region}:${var.account_id}:${local.name}" : null
}

resource "aws_sqs_queue" "this" {
  name                       = local.name
  fifo_queue                 = local.fifo ? true : null
  visibility_timeout_seconds = var.visibility_timeout
  message_retention_seconds  = var.retention_seconds
  sqs_managed_sse_enabled    = local.adopted ? null : true
  tags                       = module.kept_tags.tags

  # A queue keeps what app.yaml has no field for. The redrive policy has its own resource.
  lifecycle {
    ignore_changes = [
      content_based_deduplication, delay_seconds, kms_master_key_id, max_message_size,
      receive_wait_time_seconds, redrive_policy,
    ]
  }
}

resource "aws_sqs_queue" "dlq" {
  count = local.redrives ? 1 : 0

  name                      = local.dlq
  fifo_queue                = local.fifo ? true : null
  message_retention_seconds = 1209600
  sqs_managed_sse_enabled   = true
}

resource "aws_sqs_queue_redrive_policy" "this" {
  count = local.redrives ? 1 : 0

  queue_url = aws_sqs_queue.this.url
  redrive_policy = jsonencode({
    deadLetterTargetArn = aws_sqs_queue.dlq[0].arn
    maxReceiveCount     = var.max_receive_count
  })
}
