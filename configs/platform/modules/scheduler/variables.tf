variable "runtime" {
  description = "What all the app's containers share: the settings output of the runtime module."
  type        = any
}

variable "project" {
  description = "The name that the foundation was applied with."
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

variable "families" {
  description = "The jobs' task families."
  type        = map(string)
}

variable "alarms" {
  description = "Whether a failed job is reported."
  type        = bool
}
