variable "name" {
  description = "The app's cloud name."
  type        = string

  validation {
    condition     = !can(regex("^internal[_-]", var.name))
    error_message = "AWS reserves the names of target groups that start with internal-, so \"${var.name}\" can have no host. Give the app a cloud_name that starts otherwise."
  }
}

variable "vpc_id" {
  description = "The shared VPC."
  type        = string
}

variable "listener_arn" {
  description = "The load balancer's HTTPS listener."
  type        = string
}

variable "load_balancer_dns_name" {
  description = "The load balancer's DNS name."
  type        = string
}

variable "load_balancer_zone_id" {
  description = "The zone of that DNS name."
  type        = string
}

variable "zone_id" {
  description = "The zone that gets the host's record."
  type        = string
}

variable "host" {
  description = "The service's host name."
  type        = string
}

variable "port" {
  description = "The port that the container listens on."
  type        = number
}

variable "priority" {
  description = "The priority of the app's rule on the shared load balancer, from 1 to 50000. Each app with a host needs a different one."
  type        = number

  validation {
    condition     = var.priority >= 1 && var.priority <= 50000 && var.priority % 1 == 0
    error_message = "The priority must be a whole number from 1 to 50000."
  }
}

variable "any_priority" {
  description = "Whether AWS chooses the priority instead."
  type        = bool
}

variable "deregistration_delay" {
  description = "Seconds that a stopping task has to finish its requests."
  type        = number

  validation {
    condition     = var.deregistration_delay >= 0 && var.deregistration_delay <= 3600 && var.deregistration_delay % 1 == 0
    error_message = "The delay in seconds must be a whole number from 0 to 3600."
  }
}

variable "health_check" {
  description = "The path that the load balancer requests to check a task's health."
  type        = string

  validation {
    condition     = startswith(var.health_check, "/") && length(var.health_check) <= 1024
    error_message = "The health check must be a path that starts with a slash, such as /health, of 1024 characters at most."
  }
}

variable "health_check_matcher" {
  description = "The status codes of a healthy answer: 200, a list such as 200,204, or a range such as 200-299."
  type        = string

  validation {
    condition     = can(regex("^[2-4][0-9]{2}([,-][2-4][0-9]{2})*$", var.health_check_matcher))
    error_message = "Give status codes from 200 to 499: one, a list such as 200,204, or a range such as 200-299."
  }
}

variable "load_balancer_arn_suffix" {
  description = "The load balancer's name in CloudWatch."
  type        = string
}

variable "health_check_grace_period" {
  description = "Seconds after a task starts in which a failed health check does not stop it. Without it, a task has about 90 seconds."
  type        = number
  default     = null

  validation {
    condition     = var.health_check_grace_period == null ? true : var.health_check_grace_period >= 0 && var.health_check_grace_period <= 2147483647 && var.health_check_grace_period % 1 == 0
    error_message = "The period must be a whole number of seconds."
  }
}

variable "paths" {
  description = "Takes only the requests for these paths, such as /api/*. The default is all."
  type        = list(string)
  default     = []

  validation {
    condition     = alltrue([for path in var.paths : can(regex("^[/*][\\w.$/~\"'@:+&*?-]{0,127}$", path))])
    error_message = "A path starts with a slash and has up to 128 characters, without spaces or a query. In it, * stands for any text."
  }

  validation {
    condition     = length(var.paths) <= 4 && length(regexall("[*?]", join("", var.paths))) <= 5
    error_message = "A rule of the load balancer has room for 4 paths beside the host, with 5 wildcards in all."
  }
}

variable "dns_record" {
  description = "Whether the app makes the host's DNS record. Of apps that share a host by their paths, all but one set this to false."
  type        = bool
  default     = true
}
