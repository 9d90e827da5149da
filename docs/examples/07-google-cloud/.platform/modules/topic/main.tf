variable "name" {
  type = string
}

variable "member" {
  type = string
}

resource "google_pubsub_topic" "this" {
  name = var.name
}

resource "google_pubsub_topic_iam_member" "this" {
  topic  = google_pubsub_topic.this.name
  role   = "roles/pubsub.publisher"
  member = var.member
}

output "id" {
  value = google_pubsub_topic.this.id
}
