variable "arn" {
  description = "The adopted resource. Null for one that the platform makes."
  type        = string
}
