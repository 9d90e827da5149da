variable "prefix" {
  description = "The app's cloud name, which starts this one's."
  type        = string

  validation {
    condition     = var.import_id != null || !can(regex("^(sthree|amzn-s3-demo)-", replace("${var.prefix}-", "_", "-")))
    error_message = "S3 reserves names that start with sthree- or amzn-s3-demo-, so \"${var.prefix}\" can have no bucket. Give the app a cloud_name that starts otherwise."
  }
}

variable "account_id" {
  description = "The AWS account."
  type        = string
}

variable "name" {
  description = "The bucket's name within the app."
  type        = string

  validation {
    condition     = can(regex("^[A-Za-z0-9]+([_-][A-Za-z0-9]+)*$", var.name))
    error_message = "Use letters and digits in the name, with single hyphens or underscores between them."
  }

  validation {
    condition     = length(var.name) <= 120
    error_message = "The name also names an IAM policy, so it can have 120 characters at most."
  }
}

variable "cloud_name" {
  description = "Used instead of name in the bucket's name in AWS. Set it to the old name when you rename the bucket. The name in AWS is in lower case, has hyphens for underscores, and ends in the account id."
  type        = string

  validation {
    condition     = var.cloud_name == var.name || can(regex("^[A-Za-z0-9]+([_-][A-Za-z0-9]+)*$", var.cloud_name))
    error_message = "Use letters and digits in the cloud name, with single hyphens or underscores between them."
  }

  validation {
    condition     = var.import_id != null || length("${var.prefix}-${var.cloud_name}-${var.account_id}") <= 63
    error_message = "The bucket would be called \"${var.prefix}-${var.cloud_name}-${var.account_id}\", but AWS allows 63 characters. Shorten the name by ${length("${var.prefix}-${var.cloud_name}-${var.account_id}") - 63}."
  }
}

variable "import_id" {
  description = "The name of an existing bucket to adopt."
  type        = string
  default     = null

  validation {
    condition     = var.import_id == null || can(regex("^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$", var.import_id))
    error_message = "Give the bucket's name, without s3:// or arn:."
  }
}

variable "versioning" {
  description = "Whether overwritten and deleted objects are kept as old versions."
  type        = bool
}

variable "expire_days" {
  description = "Days after which an object is deleted. 0 keeps it."
  type        = number

  validation {
    condition     = var.expire_days >= 0 && var.expire_days % 1 == 0
    error_message = "The number of days must be a whole number, 0 or more."
  }

  validation {
    condition     = var.expire_days == 0 || contains(local.managed, "lifecycle_rules")
    error_message = "This would replace all the lifecycle rules that the adopted bucket has. If you mean that, add lifecycle_rules to take_over."
  }
}

variable "take_over" {
  description = "The settings of an imported bucket that the platform manages: any of encryption, public_access, lifecycle_rules and policy. It leaves the others as they are."
  type        = list(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for setting in var.take_over : contains(local.settings, setting)])
    error_message = "Of a bucket, the platform can take over encryption, public_access, lifecycle_rules and policy."
  }
}

variable "disposable" {
  description = "Whether destroy may delete the bucket with all that is in it."
  type        = bool
}

variable "expire_versions_days" {
  description = "Days for which an overwritten or deleted object is kept. 0 keeps it. The default is expire_days."
  type        = number
  default     = null

  validation {
    condition     = var.expire_versions_days == null ? true : var.expire_versions_days >= 0 && var.expire_versions_days % 1 == 0
    error_message = "The number of days must be a whole number, 0 or more."
  }

  validation {
    condition     = coalesce(var.expire_versions_days, 0) == 0 || contains(local.managed, "lifecycle_rules")
    error_message = "This would replace all the lifecycle rules that the adopted bucket has. If you mean that, add lifecycle_rules to take_over."
  }
}

variable "abort_uploads_days" {
  description = "Days after which an unfinished upload is deleted. With 0 here and no expiry, the platform leaves the bucket's lifecycle rules to you."
  type        = number
  default     = 7

  validation {
    condition     = var.abort_uploads_days >= 0 && var.abort_uploads_days % 1 == 0
    error_message = "The number of days must be a whole number, 0 or more."
  }
}

variable "https_only" {
  description = "Whether the bucket's policy refuses plain HTTP. With false, the platform leaves the policy to you."
  type        = bool
  default     = true
}
