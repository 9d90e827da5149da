output "settings" {
  description = "What the schedules share."
  value       = { group = aws_scheduler_schedule_group.this.name, role_arn = aws_iam_role.this.arn, task_group = local.task_group }

  depends_on = [aws_iam_role_policy.this]
}

output "names" {
  description = "The name of its role."
  value       = [local.name]
}

output "alarms" {
  description = "What to watch."
  value = {
    not-started = {
      description = "The scheduler has given up starting a job."
      namespace   = "AWS/Scheduler"
      metric      = "InvocationDroppedCount"
      dimensions  = { ScheduleGroup = aws_scheduler_schedule_group.this.name }
      statistic   = "Sum"
      threshold   = 1
    }
  }
}
