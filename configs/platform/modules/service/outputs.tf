output "name" {
  description = "The ECS service's name."
  value       = aws_ecs_service.this.name
}

output "family" {
  description = "The task family, which is also the service's name."
  value       = module.task.family
}

output "task_definition_arn" {
  description = "What the service is to run."
  value       = aws_ecs_service.this.task_definition
}

output "alarms" {
  description = "What to watch."
  value = { for name in ["no-tasks"] : name => {
    description = "No task has run for five minutes."
    namespace   = "AWS/ECS"
    metric      = "CPUUtilization"
    dimensions  = local.dimensions
    statistic   = "SampleCount"
    period      = 60
    periods     = 5
    comparison  = "LessThanThreshold"
    threshold   = 1
    missing     = "breaching"
  } if local.min > 0 }
}
