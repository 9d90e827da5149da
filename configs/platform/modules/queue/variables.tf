variable "prefix" {
  description = "The app's cloud name, which starts this one's."
  type        = string
}

variable "name" {
  description = "The queue's name within the app."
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
  description = "Used instead of name in the queue's name in AWS. Set it to the old name when you rename the queue. The dead-letter queue's name adds -dlq."
  type        = string

  validation {
    condition     = var.cloud_name == var.name || can(regex("^[A-Za-z0-9]+([_-][A-Za-z0-9]+)*$", var.cloud_name))
    error_message = "Use letters and digits in the cloud name, with single hyphens or underscores between them."
  }

  validation {
    condition     = var.import_id != null || length("${var.prefix}-${var.cloud_name}-dlq") <= 80
    error_message = "The dead-letter queue would be called \"${var.prefix}-${var.cloud_name}-dlq\", but AWS allows 80 characters. Shorten the name by ${length("${var.prefix}-${var.cloud_name}-dlq") - 80}."
  }
}

variable "import_id" {
  description = "The URL of an existing queue to adopt."
  type        = string
  default     = null

  validation {
    condition     = var.import_id == null || can(regex("^https?://[^/]+/[0-9]{12}/[\\w-]+(\\.fifo)?$", var.import_id))
    error_message = "Give the queue's URL, such as https://sqs.eu-central-1.amazonaws.com/123456789012/jobs."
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
  description = "How many times a message can be received before it goes to the dead-letter queue."
  type        = number

  validation {
    condition     = var.max_receive_count >= 1 && var.max_receive_count <= 1000 && var.max_receive_count % 1 == 0
    error_message = "The count must be a whole number from 1 to 1000."
  }
}

variable "take_over" {
  description = "With [redrive_policy], an imported queue gets the platform's dead-letter queue. With [], its redrive policy stays as it is."
  type        = list(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for setting in var.take_over : contains(["redrive_policy"], setting)])
    error_message = "Of a queue, the platform can take over redrive_policy."
  }

  validation {
    condition     = var.import_id == null || length(var.take_over) == 0 || length(local.dlq) <= 80
    error_message = "The dead-letter queue would be called \"${local.dlq}\", but AWS allows 80 characters. Leave redrive_policy out of take_over."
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

variable "fifo" {
  description = "Whether messages keep their order within a group. The name in AWS then ends in .fifo, so a change makes a new queue."
  type        = bool
  default     = null

  validation {
    condition     = var.fifo == null || var.import_id == null ? true : var.fifo == endswith(var.import_id, ".fifo")
    error_message = "An adopted queue is a FIFO queue if its URL ends in .fifo, and only then. Remove fifo."
  }

  validation {
    condition     = var.fifo != true || local.adopted || length("${var.prefix}-${var.cloud_name}-dlq.fifo") <= 80
    error_message = "The dead-letter queue would be called \"${var.prefix}-${var.cloud_name}-dlq.fifo\", but AWS allows 80 characters. Shorten the name."
  }
}

variable "max_age" {
  description = "The age in seconds of the oldest message that raises an alarm. The default is an hour, or half of retention_seconds if that is less."
  type        = number
  default     = null

  validation {
    condition     = var.max_age == null ? true : var.max_age >= 1 && var.max_age < var.retention_seconds
    error_message = "The age must be at least 1, and less than retention_seconds."
  }
}
