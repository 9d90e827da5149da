output "url" {
  description = "The service's URL."
  value       = "https://${local.host}"
}

output "target_group" {
  description = "The target group, once ECS can use it."
  value       = { arn = aws_lb_target_group.this.arn }

  # ECS refuses a target group that no listener sends to yet.
  depends_on = [aws_lb_listener_rule.this]
}

output "dimensions" {
  description = "The CloudWatch dimensions of the target group."
  value = {
    LoadBalancer = var.load_balancer.arn_suffix
    TargetGroup  = aws_lb_target_group.this.arn_suffix
  }
}

output "names" {
  description = "The cloud names that it takes."
  value       = [local.name]
}
