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
}
