variable "project" {
  description = "The name that the foundation was applied with."
  type        = string

  validation {
    condition     = can(regex("^[a-z][a-z0-9-]{0,22}[a-z0-9]$", var.project))
    error_message = "The project must be 2 to 24 lower-case letters, digits and hyphens, and start with a letter."
  }
}

variable "account_id" {
  description = "The AWS account."
  type        = string

  validation {
    condition     = can(regex("^[0-9]{12}$", var.account_id))
    error_message = "An AWS account id has exactly 12 digits."
  }
}

variable "region" {
  description = "The AWS region."
  type        = string

  validation {
    condition     = can(regex("^[a-z]+(-[a-z]+)+-[0-9]+$", var.region))
    error_message = "This is not the name of an AWS region, such as eu-central-1."
  }
}

variable "team" {
  description = "The team that owns the app. It is part of the state key."
  type        = string

  validation {
    condition     = can(regex("^[a-z][a-z0-9]*([_-][a-z0-9]+)*$", var.team))
    error_message = "Start the team with a letter, and use lower-case letters and digits, with single hyphens or underscores between them."
  }
}

variable "app" {
  description = "The app's name. Its resources' names in AWS start with TEAM-NAME, unless you set cloud_name."
  type        = string

  validation {
    condition     = can(regex("^[a-z0-9]+([_-][a-z0-9]+)*$", var.app))
    error_message = "Use lower-case letters and digits in the name, with single hyphens or underscores between them."
  }

  validation {
    condition     = var.cloud_name != null || length(join("-", compact([var.team, var.app, var.environment]))) <= local.longest
    error_message = "The app's cloud name \"${join("-", compact([var.team, var.app, var.environment]))}\" is too long: ${local.room}. Shorten the name, or give the app a cloud_name."
  }
}

variable "cloud_name" {
  description = "Replaces TEAM-NAME at the start of the app's names in AWS. Set it to keep those names when you rename the app. In an environment, -ENVIRONMENT follows it."
  type        = string
  default     = null

  validation {
    condition     = var.cloud_name == null || can(regex("^[a-z][a-z0-9]*([_-][a-z0-9]+)*$", var.cloud_name))
    error_message = "Start the cloud name with a letter, and use lower-case letters and digits, with single hyphens or underscores between them."
  }

  validation {
    condition     = var.cloud_name == null || length(join("-", compact([var.cloud_name, var.environment]))) <= local.longest
    error_message = "The app's cloud name \"${join("-", compact([var.cloud_name, var.environment]))}\" is too long: ${local.room}. Shorten it."
  }
}

variable "environment" {
  description = "The environment, which follows the app's name in cloud names."
  type        = string
  default     = null

  validation {
    condition     = var.environment == null || can(regex("^[a-z0-9]+([_-][a-z0-9]+)*$", var.environment))
    error_message = "Use lower-case letters and digits in an environment's name, with single hyphens or underscores between them."
  }
}

variable "preview" {
  description = "Whether the environment is a preview."
  type        = bool
}

variable "host" {
  description = "The service's host name, such as shop.example.com. The shared load balancer must serve its parent domain. An app with no host is a worker."
  type        = string
  default     = null

  validation {
    condition     = var.host == null || can(regex("^(?i:[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?\\.){2,}[A-Za-z]{2,63}$", var.host))
    error_message = "The host must be a name below a domain, such as shop.example.com, without https://, a port or a path. Each part has up to 63 characters, and the last has only letters."
  }

  validation {
    condition     = var.host == null ? true : length(var.host) <= 128
    error_message = "A load balancer allows 128 characters in a host name."
  }

  validation {
    condition     = var.host == null || !var.preview ? true : length("${var.environment}-${var.host}") <= 128 && length("${var.environment}-${split(".", var.host)[0]}") <= 63
    error_message = "A preview puts its name before the host, which may then have 63 characters before its first dot, and 128 in all. Give previews a shorter host."
  }
}

variable "tags" {
  description = "Tags for all the app's resources, beside team, app and environment."
  type        = map(string)
  default     = {}

  validation {
    condition     = alltrue([for key, value in var.tags : can(regex("^[\\pL\\pN _.:/=+@-]+$", "${key}${value}")) && key != "" && length(key) <= 128 && length(value) <= 256 && !can(regex("^(?i:aws|rds):", key))])
    error_message = "A tag has letters, digits, spaces and _ . : / = + - @, up to 128 in its key and 256 in its value. No key may start with aws: or rds:."
  }

  validation {
    condition     = length(merge(local.own_tags, var.tags)) <= 50 && length(distinct([for key, _ in merge(local.own_tags, var.tags) : lower(key)])) == length(merge(local.own_tags, var.tags))
    error_message = "AWS allows 50 tags, with team, app and environment, and no two keys that differ only in case."
  }
}
