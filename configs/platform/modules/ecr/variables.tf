variable "name" {
  description = "The app's cloud name."
  type        = string
}

variable "disposable" {
  description = "Whether destroy may delete the repository with its images."
  type        = bool
}
