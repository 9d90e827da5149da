variable "runtime" {
  description = "What all the app's containers share: the settings output of the runtime module."
  type        = any
}

variable "scheduler" {
  description = "The settings output of the scheduler module."
  type        = any
}

variable "name" {
  description = "The job's name within the app."
  type        = string

  validation {
    condition     = can(regex("^[A-Za-z0-9]+([_-][A-Za-z0-9]+)*$", var.name)) && can(regex("^.{1,64}$", var.name))
    error_message = "Use up to 64 letters and digits in the name, with single hyphens or underscores between them."
  }
}

variable "command" {
  description = "The program and its arguments. No shell reads them."
  type        = list(string)
}

variable "schedule" {
  description = "When it runs: rate(15 minutes), or cron(MINUTES HOURS DAY MONTH WEEKDAY YEAR), as in cron(0 3 ? * MON-FRI *)."
  type        = string

  validation {
    condition     = can(regex(local.cron, var.schedule)) || can(regex("^rate\\([1-9][0-9]* (minute|hour|day)s?\\)$", var.schedule))
    error_message = "Write rate(15 minutes), or cron(MINUTES HOURS DAY MONTH WEEKDAY YEAR) with six fields. The Unix line \"0 3 * * 1-5\" is cron(0 3 ? * MON-FRI *)."
  }

  validation {
    condition     = !can(regex(local.cron, var.schedule)) || can(regex("^cron\\((\\S+ +){2}(\\? +\\S+ +[^? ]+|[^? ]+ +\\S+ +\\?) ", var.schedule))
    error_message = "Exactly one of the day of the month and the day of the week must be ?, as in cron(0 3 * * ? *)."
  }

  validation {
    condition = alltrue(flatten([
      for i, field in try(regex(local.cron, var.schedule), []) : [for part in split(",", upper(field)) : can(regex(local.parts[i], part))]
    ]))
    error_message = "The fields are minutes 0-59, hours 0-23, day 1-31, month 1-12 or JAN-DEC, weekday 1-7 or SUN-SAT where 1 is Sunday, and year 1970-2199."
  }
}

variable "timezone" {
  description = "The time zone of the schedule, such as Europe/Oslo."
  type        = string
  default     = "UTC"

  validation {
    condition     = can(regex("^(UTC|GMT|[CEW]ET|[A-Z][A-Za-z]+(/[A-Z][\\w+-]*){1,2})$", var.timezone))
    error_message = "Give UTC, or an area and a city from the IANA list, such as Europe/Oslo."
  }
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
