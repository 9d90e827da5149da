terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 6.0" }
  }
}

locals {
  adopted = var.import_id != null
  name    = local.adopted ? var.import_id : lower(replace("${var.prefix}-${var.cloud_name}-${var.account_id}", "_", "-"))

  settings = ["encryption", "public_access", "lifecycle_rules", "policy"]
  managed  = local.adopted ? var.take_over : local.settings

  expire_versions_days = coalesce(var.expire_versions_days, var.expire_days)
}

module "kept_tags" {
  source = "../kept_tags"

  arn = local.adopted ? "arn:aws:s3:::${local.name}" : null
}

resource "aws_s3_bucket" "this" {
  bucket        = local.name
  force_destroy = var.disposable ? true : null
  tags          = module.kept_tags.tags
}

resource "aws_s3_bucket_versioning" "this" {
  bucket = aws_s3_bucket.this.id

  versioning_configuration {
    status = var.versioning ? "Enabled" : "Suspended"
  }
}

resource "aws_s3_bucket_public_access_block" "this" {
  count = contains(local.managed, "public_access") ? 1 : 0

  bucket                  = aws_s3_bucket.this.id
  block_public_acls       = true
  block_public_policy     = true
  ignore_public_acls      = true
  restrict_public_buckets = true
}

resource "aws_s3_bucket_server_side_encryption_configuration" "this" {
  count = contains(local.managed, "encryption") ? 1 : 0

  bucket = aws_s3_bucket.this.id

  rule {
    apply_server_side_encryption_by_default {
      sse_algorithm = "AES256"
    }
  }
}

resource "aws_s3_bucket_policy" "this" {
  count = contains(local.managed, "policy") && var.https_only ? 1 : 0

  bucket = aws_s3_bucket.this.id

  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Sid       = "HttpsOnly"
      Effect    = "Deny"
      Principal = "*"
      Action    = "s3:*"
      Resource  = [aws_s3_bucket.this.arn, "${aws_s3_bucket.this.arn}/*"]
      # AWS hides the transport of a call from one of its own services.
      Condition = { Bool = { "aws:SecureTransport" = "false", "aws:PrincipalIsAWSService" = "false" } }
    }]
  })

  # S3 refuses two such changes at once.
  depends_on = [aws_s3_bucket_public_access_block.this]
}

resource "aws_s3_bucket_lifecycle_configuration" "this" {
  count = contains(local.managed, "lifecycle_rules") && var.expire_days + local.expire_versions_days + var.abort_uploads_days > 0 ? 1 : 0

  bucket = aws_s3_bucket.this.id

  rule {
    id     = "expire"
    status = "Enabled"

    filter {}

    dynamic "expiration" {
      for_each = var.expire_days + local.expire_versions_days > 0 ? [true] : []

      content {
        days                         = var.expire_days > 0 ? var.expire_days : null
        expired_object_delete_marker = var.expire_days > 0 ? null : true
      }
    }

    dynamic "noncurrent_version_expiration" {
      for_each = local.expire_versions_days > 0 ? [true] : []

      content {
        noncurrent_days = local.expire_versions_days
      }
    }

    dynamic "abort_incomplete_multipart_upload" {
      for_each = var.abort_uploads_days > 0 ? [true] : []

      content {
        days_after_initiation = var.abort_uploads_days
      }
    }
  }

  depends_on = [aws_s3_bucket_versioning.this]
}
