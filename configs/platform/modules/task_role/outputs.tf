output "arn" {
  description = "The role's ARN."
  value       = aws_iam_role.this.arn
}

output "policy_size" {
  description = "The characters that the logs policy has once its ARN is known."
  value       = 164 + length(var.region) + length(var.name)
}

output "names" {
  description = "The cloud names that it takes."
  value       = [var.name]
}
