variable "runtime" {
  description = "What all the app's containers share: the settings output of the runtime module."
  type        = any
}

variable "name" {
  description = "The worker's name within the app."
  type        = string
  default     = null

  validation {
    condition     = var.name == null || can(regex("^[A-Za-z0-9]+([_-][A-Za-z0-9]+)*$", var.name)) && can(regex("^.{1,64}$", var.name))
    error_message = "Use up to 64 letters and digits in the name, with single hyphens or underscores between them."
  }
}

variable "command" {
  description = "The program and its arguments, in place of the image's own. No shell reads them."
  type        = list(string)
  default     = null
}

variable "cpu" {
  description = "CPU units for each task: 256, 512, 1024, 2048, 4096, 8192 or 16384. One core is 1024."
  type        = number
}

variable "memory" {
  description = "MiB of memory for each task. Fargate offers fixed sizes, from 2 to 8 MiB per CPU unit."
  type        = number
}

variable "environment" {
  description = "Environment variables beside the app's, which they override."
  type        = map(string)
  default     = {}
}

variable "port" {
  description = "The port that the container listens on."
  type        = number
  default     = null

  validation {
    condition     = var.port == null ? true : var.port >= 1 && var.port <= 65535 && var.port % 1 == 0
    error_message = "The port must be a whole number from 1 to 65535."
  }
}

variable "target" {
  description = "Where tasks are registered: the target output of the routing module. Null without a host."
  type        = any
  default     = null
}

variable "desired_count" {
  description = "How many tasks to run, unless scaling says."
  type        = number

  validation {
    condition     = var.desired_count >= 0 && var.desired_count <= 5000 && var.desired_count % 1 == 0
    error_message = "The number of tasks must be a whole number from 0 to 5000."
  }
}

variable "scaling" {
  description = "Keeps from min to max tasks running. AWS adds and removes them to stay near each goal that you give."
  type = object({
    min     = optional(number, 1)
    max     = number
    cpu     = optional(number)
    memory  = optional(number)
    queue   = optional(string)
    backlog = optional(number)
  })
  default = null

  validation {
    condition     = var.scaling == null ? true : var.scaling.min >= 1 && var.scaling.min <= var.scaling.max && var.scaling.max <= 5000 && var.scaling.min % 1 + var.scaling.max % 1 == 0
    error_message = "min and max must be whole numbers from 1 to 5000, and min may not be above max."
  }

  validation {
    condition     = var.scaling == null ? true : var.scaling.backlog == null || var.scaling.queue != null
    error_message = "A backlog is that of a queue. Name one of resources.queues under queue."
  }
}

variable "requests" {
  description = "The requests a minute for each task to aim for. It needs a host."
  type        = number
  default     = null

  validation {
    condition     = var.requests == null || var.target != null
    error_message = "Only an app with a host gets requests to scale on."
  }
}

variable "queue_names" {
  description = "The cloud names of the app's queues."
  type        = map(string)
  default     = {}
}
