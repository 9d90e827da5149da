variable "name" {
  type = string
}

variable "size" {
  description = "The size in gigabytes."
  type        = number
}

resource "terraform_data" "this" {
  input = "${var.name}/${var.size}"
}

output "id" {
  value = terraform_data.this.id
}
