variable "prefix" {
  description = "The app's cloud name, which starts this one's."
  type        = string

  validation {
    condition     = !startswith(var.prefix, "aws") && !startswith(var.prefix, "ssm")
    error_message = "AWS reserves parameter names that start with aws or ssm, so the team in \"${var.prefix}\" needs another name to have secrets."
  }
}

variable "name" {
  description = "The secret's name within the app."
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

variable "description" {
  description = "What the secret is for."
  type        = string
  default     = null

  validation {
    condition     = var.description == null ? true : length(var.description) <= 1024
    error_message = "AWS allows 1024 characters in the description."
  }
}
