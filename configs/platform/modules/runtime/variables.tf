variable "name" {
  description = "The app's cloud name."
  type        = string
}

variable "account_id" {
  description = "The AWS account."
  type        = string
}

variable "region" {
  description = "The AWS region."
  type        = string
}

variable "cluster_arn" {
  description = "The ECS cluster."
  type        = string
}

variable "cluster_name" {
  description = "Its name."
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

variable "security_groups" {
  description = "Further groups for the tasks, by what each is for."
  type        = map(string)
  default     = {}
}

variable "task_role_arn" {
  description = "The role that the app's code runs as."
  type        = string
}

variable "shared_execution_role_arn" {
  description = "The role that starts the tasks of an app without secrets."
  type        = string
}

variable "permissions_boundary" {
  description = "ARN of the policy that caps what an app's roles may do."
  type        = string
}

variable "repository_url" {
  description = "URL of the image repository."
  type        = string
}

variable "repository_arn" {
  description = "ARN of the image repository."
  type        = string
}

variable "image" {
  description = "Any public image, or one in ECR, to run in place of one from the app's own repository."
  type        = string
  default     = null

  validation {
    condition     = var.image == null || can(regex("^([\\w.-]+(:[0-9]+)?/)?[a-z0-9][a-z0-9._-]*(/[a-z0-9][a-z0-9._-]*)*(:\\w[\\w.-]*)?(@sha256:[0-9a-f]{64})?$", var.image))
    error_message = "Name an image as docker does, such as example.com/shop:1.4, or example.com/shop@sha256: and 64 digits."
  }

  validation {
    condition     = var.image == null || var.image_tag == "latest"
    error_message = "image_tag is for the app's own repository. Put the tag in image, or remove one of the two."
  }
}

variable "image_tag" {
  description = "The tag of the image to run, in the app's own repository."
  type        = string

  validation {
    condition     = can(regex("^\\w[\\w.-]*$", var.image_tag)) && length(var.image_tag) <= 128
    error_message = "An image tag has up to 128 letters, digits, underscores, dots and hyphens, and does not start with a dot or a hyphen."
  }

  validation {
    condition     = !startswith(var.image_tag, "expire-")
    error_message = "The repository deletes the images whose tag starts with expire-."
  }
}

variable "architecture" {
  description = "The processor that the image is built for."
  type        = string
  default     = "x86_64"

  validation {
    condition     = contains(["x86_64", "arm64"], var.architecture)
    error_message = "Fargate offers x86_64, which docker calls amd64, and arm64."
  }
}

variable "user" {
  description = "The user that the container runs as: a name or id, with an optional group after a colon."
  type        = string

  validation {
    condition     = can(regex("^[\\w.-]+(:[\\w.-]+)?$", var.user))
    error_message = "Give a user name or id, with an optional group, such as 1000 or app:app."
  }
}

variable "readonly_root_filesystem" {
  description = "Whether the container's root file system is read-only."
  type        = bool
}

variable "writable" {
  description = "Folders that start empty, and in which the container's user can write. Their files count as the task's memory. The default is /tmp, if the root is read-only."
  type        = list(string)
  default     = null

  validation {
    condition     = alltrue([for path in coalesce(var.writable, []) : can(regex("^(/[^/]+)+$", path)) && !can(regex("^/(proc|sys|dev)(/|$)|/\\.\\.?(/|$)", path))])
    error_message = "Give absolute paths without a slash at the end, such as /tmp or /app/cache, and none in /dev, /proc or /sys."
  }
}

variable "environment" {
  description = "Environment variables of the container."
  type        = map(string)
  default     = {}
}

variable "secrets" {
  description = "ARNs of SSM parameters, by the environment variable that receives the value."
  type        = map(string)
  default     = {}
}
