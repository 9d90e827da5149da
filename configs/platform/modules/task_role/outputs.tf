output "arn" {
  description = "The role's ARN."
  value       = aws_iam_role.this.arn
}

output "policy_size" {
  description = "The most characters that the logs policy can have once its ARN is known."
  value       = 178 + length(var.name)
}

output "names" {
  description = "The cloud names that it takes."
  value       = [var.name]
}
