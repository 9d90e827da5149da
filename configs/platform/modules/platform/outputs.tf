output "name" {
  description = "The app's cloud name."
  value       = local.name
}

output "vpc_id" {
  description = "The shared VPC."
  value       = data.aws_vpc.this.id
}

output "subnet_ids" {
  description = "The private subnets."
  value       = data.aws_subnets.private.ids
}

output "task_security_group_id" {
  description = "The security group that tasks run in."
  value       = data.aws_security_group.tasks.id
}

output "cluster_arn" {
  description = "ARN of the ECS cluster."
  value       = data.aws_ecs_cluster.this.arn
}

output "cluster_name" {
  description = "Name of the ECS cluster."
  value       = data.aws_ecs_cluster.this.cluster_name
}

output "execution_role_arn" {
  description = "The shared execution role, which can read no secrets."
  value       = data.aws_iam_role.execution.arn
}

output "permissions_boundary" {
  description = "ARN of the policy that caps what an app's roles may do."
  value       = "arn:aws:iam::${var.account_id}:policy/${var.project}-boundary-${var.region}"
}

output "load_balancer" {
  description = "The load balancer, its HTTPS listener and the host's zone. Null for a worker."
  value = one([for i, lb in data.aws_lb.this : {
    arn_suffix   = lb.arn_suffix
    dns_name     = lb.dns_name
    zone_id      = lb.zone_id
    listener_arn = data.aws_lb_listener.https[i].arn
    host_zone_id = data.aws_route53_zone.this[i].zone_id
  }])
}
