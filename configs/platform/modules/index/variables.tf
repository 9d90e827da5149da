variable "table" {
  description = "The table's cloud name."
  type        = string
}

variable "name" {
  description = "The index's name."
  type        = string

  validation {
    condition     = can(regex("^[\\w.-]{3,60}$", var.name))
    error_message = "An index's name has 3 to 60 letters, digits, underscores, hyphens and dots."
  }
}

variable "hash_key" {
  description = "The attribute that is its partition key."
  type        = string

  validation {
    condition     = var.hash_key != ""
    error_message = "Give the name of an attribute."
  }
}

variable "hash_key_type" {
  description = "The type of the partition key: S (string), N (number) or B (binary)."
  type        = string
  default     = "S"

  validation {
    condition     = contains(["S", "N", "B"], var.hash_key_type)
    error_message = "The type must be S, N or B."
  }
}

variable "range_key" {
  description = "The attribute that is its sort key."
  type        = string
  default     = null

  validation {
    condition     = var.range_key != "" && var.range_key != var.hash_key
    error_message = "Give the name of another attribute than hash_key."
  }
}

variable "range_key_type" {
  description = "The type of the sort key: S (string), N (number) or B (binary)."
  type        = string
  default     = "S"

  validation {
    condition     = contains(["S", "N", "B"], var.range_key_type)
    error_message = "The type must be S, N or B."
  }
}

variable "projection" {
  description = "Whether the index has all the attributes of an item, or only the keys."
  type        = string
  default     = "all"

  validation {
    condition     = contains(["all", "keys_only"], var.projection)
    error_message = "The projection must be all or keys_only."
  }
}

variable "table_cloud_name" {
  description = "The same as table, but known before the apply."
  type        = string
}

variable "region" {
  description = "The AWS region."
  type        = string
}

variable "account_id" {
  description = "The AWS account."
  type        = string
}
