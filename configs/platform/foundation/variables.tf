variable "project" {
  description = "The name by which apps find all this: the registry's constant of the same name."
  type        = string
  default     = "acme"

  validation {
    condition     = can(regex("^[a-z][a-z0-9-]{0,22}[a-z0-9]$", var.project))
    error_message = "The project must be 2 to 24 lower-case letters, digits and hyphens, and start with a letter."
  }

  validation {
    condition     = !can(regex("^(internal|sthree|amzn-s3-demo|xn-|sg)-", "${var.project}-"))
    error_message = "AWS reserves names that start with internal-, sthree-, amzn-s3-demo-, xn-- or sg-."
  }
}

variable "region" {
  description = "The region that the apps are generated for."
  type        = string
  default     = "eu-central-1"
}

variable "domain" {
  description = "The parent domain of the apps' hosts, such as apps.example.com."
  type        = string
}

variable "cidr" {
  description = "The VPC's addresses."
  type        = string
  default     = "10.0.0.0/16"
}
