variable "name" {
  type = string

  validation {
    condition     = length(var.name) >= 6 && length(var.name) <= 30
    error_message = "The names of the app and the environment, joined by a hyphen, must have 6 to 30 characters."
  }
}

resource "google_service_account" "this" {
  account_id = var.name
}

output "email" {
  value = google_service_account.this.email
}

output "member" {
  value = google_service_account.this.member
}
