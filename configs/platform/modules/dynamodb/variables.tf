variable "prefix" {
  description = "The app's cloud name, which starts this one's."
  type        = string
}

variable "name" {
  description = "The database's name within the app."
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
  description = "Used instead of name in the database's name in AWS. Set it to the old name when you rename the database."
  type        = string

  validation {
    condition     = var.cloud_name == var.name || can(regex("^[A-Za-z0-9]+([_-][A-Za-z0-9]+)*$", var.cloud_name))
    error_message = "Use letters and digits in the cloud name, with single hyphens or underscores between them."
  }

  validation {
    condition     = var.import_id != null || length("${var.prefix}-${var.cloud_name}") <= 255
    error_message = "The table would be called \"${var.prefix}-${var.cloud_name}\", but AWS allows 255 characters. Shorten the name by ${length("${var.prefix}-${var.cloud_name}") - 255}."
  }
}

variable "import_id" {
  description = "The name or ARN of an existing table to adopt."
  type        = string
  default     = null

  validation {
    condition     = var.import_id == null || can(regex("^(arn:[^/]+:table/)?[\\w.-]{3,255}$", var.import_id))
    error_message = "Give the table's name or its ARN."
  }
}

variable "hash_key" {
  description = "The table's partition key. Changing a key replaces the table, and its data is lost."
  type        = string

  validation {
    condition     = var.hash_key != ""
    error_message = "The hash key needs a name."
  }
}

variable "hash_key_type" {
  description = "The type of the partition key: S (string), N (number) or B (binary)."
  type        = string

  validation {
    condition     = contains(["S", "N", "B"], var.hash_key_type)
    error_message = "A key's type is S (string), N (number) or B (binary)."
  }
}

variable "range_key" {
  description = "The table's sort key, if it has one."
  type        = string
  default     = null

  validation {
    condition     = var.range_key != "" && var.range_key != var.hash_key
    error_message = "The range key needs a name that is not the hash key's. Leave it out for a table without one."
  }
}

variable "range_key_type" {
  description = "The type of the sort key: S (string), N (number) or B (binary)."
  type        = string

  validation {
    condition     = contains(["S", "N", "B"], var.range_key_type)
    error_message = "A key's type is S (string), N (number) or B (binary)."
  }

  validation {
    condition     = var.range_key_type == "S" || var.range_key != null
    error_message = "The table has no range key to give this type. Add range_key now: adding it later replaces the table."
  }
}

variable "ttl_attribute" {
  description = "The attribute that holds the time, in seconds since 1970, at which an item expires."
  type        = string
  default     = null

  validation {
    condition     = var.ttl_attribute != ""
    error_message = "The attribute needs a name. Leave it out if items do not expire."
  }

  validation {
    condition     = var.ttl_attribute == null || local.manages_ttl
    error_message = "An adopted table keeps the expiry that it has. To set it here, add take_over: [ttl]."
  }
}

variable "deletion_protection" {
  description = "Whether AWS refuses to delete the table."
  type        = bool
}

variable "take_over" {
  description = "With [ttl], the platform manages an imported table's expiry. Items then expire only if you set ttl_attribute."
  type        = list(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for setting in var.take_over : contains(["ttl"], setting)])
    error_message = "Of a table, the platform can take over ttl."
  }
}

variable "disposable" {
  description = "Whether destroy may delete the table, whatever deletion_protection says."
  type        = bool
}

variable "account_id" {
  description = "The AWS account."
  type        = string
}

variable "region" {
  description = "The AWS region."
  type        = string
}
