variable "name" {
  type = string
}

variable "region" {
  type = string
}

variable "service_account" {
  type = string
}

variable "image" {
  description = "The container image, with its tag or digest."
  type        = string
}

variable "public" {
  description = "Whether anyone may call the service without signing in."
  type        = bool
  default     = false
}

variable "memory" {
  description = "The memory of each instance."
  type        = string
  default     = "512Mi"

  validation {
    condition     = contains(["512Mi", "1Gi", "2Gi", "4Gi"], var.memory)
    error_message = "The memory must be 512Mi, 1Gi, 2Gi or 4Gi."
  }
}

variable "min_instances" {
  description = "How many instances always run. They keep their CPU between requests, so they can pull messages."
  type        = number
  default     = 0
}

variable "env" {
  type = map(string)
}

variable "disposable" {
  type = bool
}

resource "google_cloud_run_v2_service" "this" {
  name                 = var.name
  location             = var.region
  invoker_iam_disabled = var.public
  deletion_protection  = !var.disposable

  template {
    service_account = var.service_account

    scaling {
      min_instance_count = var.min_instances
      max_instance_count = 10
    }

    containers {
      image = var.image

      resources {
        limits   = { cpu = "1", memory = var.memory }
        cpu_idle = var.min_instances == 0
      }

      dynamic "env" {
        for_each = var.env
        content {
          name  = env.key
          value = env.value
        }
      }
    }
  }
}

output "url" {
  value = google_cloud_run_v2_service.this.uri
}
