variable "name" {
  description = "The app's cloud name."
  type        = string
}
