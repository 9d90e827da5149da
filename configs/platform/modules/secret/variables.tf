variable "prefix" {
  description = "The app's cloud name, which starts this one's."
  type        = string

  validation {
    condition     = var.import_id != null || !can(regex("^(aws|ssm)", var.prefix))
    error_message = "AWS reserves parameter names that start with aws or ssm, so \"${var.prefix}\" can have no secrets. Give the app a cloud_name that starts otherwise."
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

variable "cloud_name" {
  description = "Used instead of name in the secret's name in AWS. Set it to the old name when you rename the secret."
  type        = string

  validation {
    condition     = var.cloud_name == var.name || can(regex("^[A-Za-z0-9]+([_-][A-Za-z0-9]+)*$", var.cloud_name))
    error_message = "Use letters and digits in the cloud name, with single hyphens or underscores between them."
  }

  validation {
    condition     = var.cloud_name == var.name || length(var.cloud_name) <= 120
    error_message = "The cloud name can have 120 characters at most."
  }
}

variable "import_id" {
  description = "The name or ARN of an existing parameter to adopt."
  type        = string
  default     = null

  validation {
    condition     = var.import_id == null || can(regex("^([\\w.-]+|(arn:[^/]+:parameter)?(/[\\w.-]+)+)$", var.import_id))
    error_message = "Give the parameter's name, such as key or /shop/key, or its ARN."
  }
}

variable "description" {
  description = "What the secret is for. Changing this does not update a secret that already exists."
  type        = string
  default     = null

  validation {
    condition     = var.description == null ? true : length(var.description) <= 1024
    error_message = "AWS allows 1024 characters in the description."
  }
}

variable "account_id" {
  description = "The AWS account."
  type        = string
}

variable "region" {
  description = "The AWS region."
  type        = string
}
