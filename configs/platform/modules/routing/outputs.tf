output "url" {
  description = "The service's URL."
  value       = "https://${local.host}"
}

output "target_group_arn" {
  description = "The target group, once ECS can use it."
  value       = aws_lb_target_group.this.arn

  # ECS refuses a target group that no listener sends to yet.
  depends_on = [aws_lb_listener_rule.this]
}

output "target_group_arn_suffix" {
  description = "The target group's name in CloudWatch."
  value       = aws_lb_target_group.this.arn_suffix
}

output "names" {
  description = "The cloud names that it takes."
  value       = [local.name]
}

output "host" {
  description = "The host that it takes."
  value       = local.host
}

output "priorities" {
  description = "The fixed priorities that it takes."
  value       = var.any_priority ? [] : [var.priority]
}
