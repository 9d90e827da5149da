variable "name" {
  description = "The app's cloud name."
  type        = string
}

variable "account_id" {
  description = "The AWS account."
  type        = string
}

variable "permissions_boundary" {
  description = "ARN of the policy that caps what an app's roles may do."
  type        = string
}

variable "trusted_service" {
  description = "The AWS service that may assume the app's role."
  type        = string

  validation {
    condition     = can(regex("^[a-z0-9.-]+\\.amazonaws\\.com$", var.trusted_service))
    error_message = "Give an AWS service principal, such as ecs-tasks.amazonaws.com."
  }
}

variable "log_group_arn" {
  description = "The log group that the app may write to."
  type        = string
}

variable "policies" {
  description = "Policy documents by name."
  type        = map(string)
  default     = {}
}

variable "region" {
  description = "The AWS region."
  type        = string
}
