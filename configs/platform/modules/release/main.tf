terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 6.0" }
  }
}

module "task" {
  source = "../task"

  runtime     = var.runtime
  name        = "release"
  command     = var.command
  cpu         = var.cpu
  memory      = var.memory
  environment = var.environment
}
