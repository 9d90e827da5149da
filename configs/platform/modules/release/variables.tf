variable "runtime" {
  description = "What all the app's containers share: the settings output of the runtime module."
  type        = any
}

variable "command" {
  description = "What deploy.sh runs once before each roll-out, such as the migrations. No shell reads them."
  type        = list(string)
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
