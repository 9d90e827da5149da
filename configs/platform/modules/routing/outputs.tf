output "url" {
  description = "The service's URL."
  value       = "https://${local.host}"
}

output "target" {
  description = "The target group, once ECS can use it, and its names in CloudWatch."
  value = {
    arn          = aws_lb_target_group.this.arn
    grace_period = var.health_check_grace_period
    label        = "${var.load_balancer_arn_suffix}/${aws_lb_target_group.this.arn_suffix}"
    dimensions   = { LoadBalancer = var.load_balancer_arn_suffix, TargetGroup = aws_lb_target_group.this.arn_suffix }
  }

  # ECS refuses a target group that no listener sends to yet.
  depends_on = [aws_lb_listener_rule.this]
}

output "names" {
  description = "The cloud names that it takes."
  value       = [local.name]
}

output "records" {
  description = "The DNS names that it takes."
  value       = var.dns_record ? [local.host] : []
}

output "routes" {
  description = "The requests that it takes. All of a host are its record already."
  value       = [for path in var.dns_record ? var.paths : coalescelist(var.paths, ["/*"]) : "${local.host}${path}"]
}

output "priorities" {
  description = "The fixed priorities that it takes."
  value       = var.any_priority ? [] : [var.priority]
}
