variable "prefix" {
  description = "The app's cloud name, which starts this one's."
  type        = string
}

variable "account_id" {
  description = "The AWS account."
  type        = string
}

variable "name" {
  description = "The bucket's name within the app. Its cloud name is in lower case, with hyphens for underscores, and ends in the account id."
  type        = string

  validation {
    condition     = can(regex("^[A-Za-z0-9]+([_-][A-Za-z0-9]+)*$", var.name))
    error_message = "Use letters and digits in the name, with single hyphens or underscores between them."
  }

  validation {
    condition     = length("${var.prefix}-${var.name}-${var.account_id}") <= 63
    error_message = "The bucket would be called \"${var.prefix}-${var.name}-${var.account_id}\", but AWS allows 63 characters. Shorten the name by ${length("${var.prefix}-${var.name}-${var.account_id}") - 63}."
  }
}

variable "versioning" {
  description = "Whether overwritten and deleted objects are kept as old versions."
  type        = bool
}

variable "expire_days" {
  description = "Days after which objects are deleted, and old versions after as many again. 0 keeps them."
  type        = number

  validation {
    condition     = var.expire_days >= 0 && var.expire_days % 1 == 0
    error_message = "The number of days must be a whole number, 0 or more."
  }
}
