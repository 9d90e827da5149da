variable "name" {
  description = "The app's cloud name."
  type        = string
}

variable "project" {
  description = "The name that the foundation was applied with."
  type        = string
}

variable "cluster_name" {
  description = "The ECS cluster."
  type        = string
}

variable "service_name" {
  description = "The ECS service."
  type        = string
}

variable "target" {
  description = "The target output of the routing module. Null without a host."
  type        = any
  default     = null
}

variable "exported" {
  description = "The other modules' alarms outputs, by their instance."
  type        = any
}

variable "cpu_threshold" {
  description = "The CPU use, in percent, that raises an alarm if it lasts ten minutes."
  type        = number

  validation {
    condition     = var.cpu_threshold > 0 && var.cpu_threshold <= 100
    error_message = "The threshold is a percentage: above 0, and 100 at most."
  }
}

variable "memory_threshold" {
  description = "The memory use, in percent, that raises an alarm if it lasts ten minutes."
  type        = number

  validation {
    condition     = var.memory_threshold > 0 && var.memory_threshold <= 100
    error_message = "The threshold is a percentage: above 0, and 100 at most."
  }
}

variable "error_5xx_threshold" {
  description = "The number of 5xx answers in five minutes that raises an alarm."
  type        = number

  validation {
    condition     = var.error_5xx_threshold >= 1 && var.error_5xx_threshold % 1 == 0
    error_message = "The threshold must be a whole number, 1 or more."
  }
}
