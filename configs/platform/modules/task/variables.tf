variable "runtime" {
  description = "What all the app's containers share: the settings output of the runtime module."
  type        = any
}

variable "name" {
  description = "What follows the app's name in the family. Null for the app's own service."
  type        = string
  default     = null
}

variable "command" {
  description = "The program and its arguments."
  type        = list(string)
  default     = null

  validation {
    condition     = var.command == null ? true : length(var.command) > 0
    error_message = "Give the program and its arguments as a list, such as [celery, worker]."
  }
}

variable "cpu" {
  description = "CPU units for each task: 256, 512, 1024, 2048, 4096, 8192 or 16384. One core is 1024."
  type        = number

  validation {
    condition     = contains(keys(local.fargate), tostring(var.cpu))
    error_message = "Fargate offers a cpu of 256, 512, 1024, 2048, 4096, 8192 or 16384."
  }
}

variable "memory" {
  description = "MiB of memory for each task. Fargate offers fixed sizes, from 2 to 8 MiB per CPU unit."
  type        = number

  validation {
    condition     = try(contains(local.fargate[var.cpu], var.memory), true)
    error_message = "Fargate has no task with cpu ${var.cpu} and memory ${var.memory}. With that cpu, set memory to one of ${join(", ", try(local.fargate[var.cpu], []))}."
  }
}

variable "port" {
  description = "The port that the container listens on, if any."
  type        = number
  default     = null
}

variable "environment" {
  description = "Variables beside the app's, which they override."
  type        = map(string)
  default     = {}

  validation {
    condition     = length(setintersection(keys(var.environment), keys(var.runtime.secrets))) == 0
    error_message = "The app has a secret of the same name. Give one of the two another name."
  }
}

variable "keep_revisions" {
  description = "Whether a revision stays active once it is replaced."
  type        = bool
  default     = false
}
