output "arn" {
  description = "The ARN of this revision."
  value       = aws_ecs_task_definition.this.arn
}

output "family" {
  description = "The family."
  value       = local.family
}
