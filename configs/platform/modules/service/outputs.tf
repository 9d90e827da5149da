output "name" {
  description = "The ECS service's name."
  value       = aws_ecs_service.this.name
}

output "log_group" {
  description = "The log group's name."
  value       = aws_cloudwatch_log_group.this.name
}

output "log_group_arn" {
  description = "The log group's ARN."
  value       = aws_cloudwatch_log_group.this.arn
}

output "names" {
  description = "The name of its own execution role, if it has one."
  value       = local.execution_roles
}
