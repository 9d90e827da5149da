variable "prefix" {
  description = "The app's cloud name, which starts this one's."
  type        = string

  validation {
    condition     = !can(regex("^(aws|ssm|sg[_-])", var.prefix))
    error_message = "AWS reserves names that start with aws, ssm or sg-, so the team in \"${var.prefix}\" needs another name to have a PostgreSQL database."
  }
}

variable "vpc_id" {
  description = "The shared VPC."
  type        = string
}

variable "subnet_ids" {
  description = "The private subnets."
  type        = list(string)
}

variable "task_security_group_id" {
  description = "The security group that tasks run in."
  type        = string
}

variable "name" {
  description = "The database's name within the app."
  type        = string

  validation {
    condition     = can(regex("^[A-Za-z0-9]+([_-][A-Za-z0-9]+)*$", var.name))
    error_message = "Use letters and digits in the name, with single hyphens or underscores between them."
  }

  validation {
    condition     = length("${var.prefix}-${var.name}") <= 63
    error_message = "The database would be called \"${var.prefix}-${var.name}\", but AWS allows 63 characters. Shorten the name by ${length("${var.prefix}-${var.name}") - 63}."
  }
}

variable "engine_version" {
  description = "The PostgreSQL version. A major version, such as 16, gets minor upgrades; 16.10 stays as it is."
  type        = string

  validation {
    condition     = can(regex("^[0-9]+(\\.[0-9]+)?$", var.engine_version))
    error_message = "Give a PostgreSQL version such as 16 or 16.10."
  }
}

variable "instance_class" {
  description = "The RDS instance class."
  type        = string

  validation {
    condition     = can(regex("^db(\\.[a-z0-9-]+){2,}$", var.instance_class))
    error_message = "Give an RDS instance class such as db.t3.micro."
  }
}

variable "allocated_storage" {
  description = "GiB of storage. It can grow, but never shrink."
  type        = number

  validation {
    condition     = var.allocated_storage >= 20 && var.allocated_storage <= 65536 && var.allocated_storage % 1 == 0
    error_message = "The storage in GiB must be a whole number from 20 to 65536."
  }
}

variable "backup_retention_period" {
  description = "Days for which backups are kept. 0 turns them off."
  type        = number

  validation {
    condition     = var.backup_retention_period >= 0 && var.backup_retention_period <= 35 && var.backup_retention_period % 1 == 0
    error_message = "The number of days must be a whole number from 0 to 35."
  }
}

variable "multi_az" {
  description = "Whether a standby runs in a second availability zone."
  type        = bool
}

variable "deletion_protection" {
  description = "Whether AWS refuses to delete the database."
  type        = bool
}
