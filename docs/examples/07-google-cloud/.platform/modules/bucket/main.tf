variable "name" {
  type = string

  validation {
    condition     = length(var.name) <= 63
    error_message = "With the project and the app in front, a bucket's name must have at most 63 characters."
  }
}

variable "region" {
  type = string
}

variable "member" {
  type = string
}

variable "versioning" {
  description = "Whether the bucket keeps objects that were replaced or deleted."
  type        = bool
  default     = true
}

variable "expire_days" {
  description = "The age at which objects are deleted. Without it, they stay."
  type        = number
  default     = null
}

variable "disposable" {
  type = bool
}

resource "google_storage_bucket" "this" {
  name                        = var.name
  location                    = var.region
  uniform_bucket_level_access = true
  public_access_prevention    = "enforced"
  force_destroy               = var.disposable

  versioning {
    enabled = var.versioning
  }

  dynamic "lifecycle_rule" {
    for_each = var.expire_days == null ? [] : [var.expire_days]
    content {
      condition {
        age = lifecycle_rule.value
      }
      action {
        type = "Delete"
      }
    }
  }
}

resource "google_storage_bucket_iam_member" "this" {
  bucket = google_storage_bucket.this.name
  role   = "roles/storage.objectUser"
  member = var.member
}

output "name" {
  value = google_storage_bucket.this.name
}
