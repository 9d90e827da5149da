variable "name" {
  type = string
}

variable "topic" {
  type = string
}

variable "member" {
  type = string
}

variable "ack_seconds" {
  description = "How long the app has to acknowledge a message before it is sent again."
  type        = number
  default     = 10
}

variable "retention_days" {
  description = "How long a message waits to be acknowledged."
  type        = number
  default     = 7
}

resource "google_pubsub_subscription" "this" {
  name                       = var.name
  topic                      = var.topic
  ack_deadline_seconds       = var.ack_seconds
  message_retention_duration = "${var.retention_days * 86400}s"

  # Without this, Pub/Sub deletes a subscription that has been idle for 31 days.
  expiration_policy {
    ttl = ""
  }
}

resource "google_pubsub_subscription_iam_member" "this" {
  subscription = google_pubsub_subscription.this.name
  role         = "roles/pubsub.subscriber"
  member       = var.member
}

output "id" {
  value = google_pubsub_subscription.this.id
}
