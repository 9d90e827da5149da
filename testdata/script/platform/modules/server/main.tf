variable "name" {
  type = string
}

variable "port" {
  description = "The port to listen on."
  type        = number

  validation {
    condition     = var.port < 65536
    error_message = "The highest port is 65535."
  }
}

variable "token" {
  type      = string
  sensitive = true
}

variable "environment" {
  type = map(string)
}

locals {
  address = "${var.name}:${var.port}"
}

resource "terraform_data" "this" {
  input            = local.address
  triggers_replace = var.environment
}

resource "terraform_data" "login" {
  input = var.token
}
