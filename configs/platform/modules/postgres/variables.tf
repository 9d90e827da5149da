variable "prefix" {
  description = "The app's cloud name, which starts this one's."
  type        = string

  validation {
    condition     = var.import_id != null || !can(regex("^(aws|ssm|sg[_-])", var.prefix))
    error_message = "AWS reserves names that start with aws, ssm or sg-, so \"${var.prefix}\" can have no PostgreSQL database. Give the app a cloud_name that starts otherwise."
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

variable "client_security_group_id" {
  description = "The group that only the app's own tasks are in."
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
    condition     = length(var.name) <= 120
    error_message = "The name also names an IAM policy, so it can have 120 characters at most."
  }
}

variable "cloud_name" {
  description = "Used instead of name in the database's name in AWS. Set it to the old name when you rename the database."
  type        = string

  validation {
    condition     = var.cloud_name == var.name || can(regex("^[A-Za-z0-9]+([_-][A-Za-z0-9]+)*$", var.cloud_name))
    error_message = "Use letters and digits in the cloud name, with single hyphens or underscores between them."
  }

  validation {
    condition     = var.import_id != null || length("${var.prefix}-${var.cloud_name}") <= 63
    error_message = "The database would be called \"${var.prefix}-${var.cloud_name}\", but AWS allows 63 characters. Shorten the name by ${length("${var.prefix}-${var.cloud_name}") - 63}."
  }
}

variable "import_id" {
  description = "The identifier or ARN of an existing instance to adopt."
  type        = string
  default     = null

  validation {
    condition     = var.import_id == null || can(regex("^(arn:.+:db:)?[a-z](-?[a-z0-9]){0,62}$", var.import_id))
    error_message = "Give the instance's identifier, in lower case, or its ARN."
  }

  validation {
    condition     = !can(regex("(^|:db:)(aws|ssm|sg-)", var.import_id))
    error_message = "The password's parameter and the security group are named after the instance, and AWS reserves names that start with aws, ssm or sg-. Rename the instance first."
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
  description = "GiB of storage at the start. It can grow, but never shrink."
  type        = number

  validation {
    condition     = var.allocated_storage >= (var.import_id == null ? 20 : 5) && var.allocated_storage <= 65536 && var.allocated_storage % 1 == 0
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

variable "disposable" {
  description = "Whether destroy may delete the instance without a snapshot, whatever deletion_protection says."
  type        = bool
}

variable "account_id" {
  description = "The AWS account."
  type        = string
}

variable "region" {
  description = "The AWS region."
  type        = string
}

variable "max_storage" {
  description = "GiB up to which RDS grows the storage by itself, or 0 for never. The default is 1000, or twice allocated_storage. An adopted instance keeps its own."
  type        = number
  default     = null

  validation {
    condition     = var.max_storage == null ? true : var.max_storage == 0 || var.max_storage >= var.allocated_storage * 1.1 && var.max_storage <= 65536 && var.max_storage % 1 == 0
    error_message = "RDS wants a whole number of GiB that is at least a tenth above allocated_storage, and 65536 at most. 0 switches growth off."
  }
}

variable "url_env" {
  description = "The environment variable that receives the whole URL, as a secret."
  type        = string
  default     = null

  validation {
    condition     = var.url_env == null || !local.adopted
    error_message = "The platform does not know an adopted instance's password. Put its URL in one of resources.secrets."
  }
}
