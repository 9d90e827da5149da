variable "prefix" {
  description = "The app's cloud name, which starts this one's."
  type        = string
}

variable "name" {
  description = "The queue's name within the app. Its dead-letter queue adds -dlq."
  type        = string

  validation {
    condition     = can(regex("^[A-Za-z0-9]+([_-][A-Za-z0-9]+)*$", var.name))
    error_message = "Use letters and digits in the name, with single hyphens or underscores between them."
  }

  validation {
    condition     = length("${var.prefix}-${var.name}-dlq") <= 80
    error_message = "The dead-letter queue would be called \"${var.prefix}-${var.name}-dlq\", but AWS allows 80 characters. Shorten the name by ${length("${var.prefix}-${var.name}-dlq") - 80}."
  }
}

variable "visibility_timeout" {
  description = "Seconds for which a received message is hidden from other readers."
  type        = number

  validation {
    condition     = var.visibility_timeout >= 0 && var.visibility_timeout <= 43200 && var.visibility_timeout % 1 == 0
    error_message = "The timeout in seconds must be a whole number from 0 to 43200."
  }
}

variable "retention_seconds" {
  description = "Seconds for which an unread message is kept."
  type        = number

  validation {
    condition     = var.retention_seconds >= 60 && var.retention_seconds <= 1209600 && var.retention_seconds % 1 == 0
    error_message = "The retention in seconds must be a whole number from 60 to 1209600."
  }
}

variable "max_receive_count" {
  description = "How often a message is received before it goes to the dead-letter queue."
  type        = number

  validation {
    condition     = var.max_receive_count >= 1 && var.max_receive_count <= 1000 && var.max_receive_count % 1 == 0
    error_message = "The count must be a whole number from 1 to 1000."
  }
}
