terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 6.0" }
  }
}

locals {
  # A service goes on pulling an image by its digest after the tag has moved on. No
  # rule can tell which images those are, so only one that someone has marked expires.
  expiry = jsonencode({
    rules = [{
      rulePriority = 1
      description  = "Expire the images that have a tag such as expire-1"
      selection    = { tagStatus = "tagged", tagPrefixList = ["expire-"], countType = "sinceImagePushed", countUnit = "days", countNumber = 1 }
      action       = { type = "expire" }
    }]
  })
}

resource "aws_ecr_repository" "this" {
  name         = var.name
  force_delete = var.disposable ? true : null

  encryption_configuration {
    encryption_type = "AES256"
  }

  image_scanning_configuration {
    scan_on_push = true
  }
}

resource "aws_ecr_lifecycle_policy" "this" {
  repository = aws_ecr_repository.this.name
  policy     = local.expiry

  lifecycle {
    ignore_changes = [policy]
  }
}

# The provider cannot update a policy. This writes over an older one, so that an upgrade replaces nothing.
resource "aws_ecr_lifecycle_policy" "current" {
  repository = aws_ecr_lifecycle_policy.this.repository
  policy     = local.expiry
}
