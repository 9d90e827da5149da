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

output "host" {
  description = "The app's host, which in a preview starts with the preview's name. Null for a worker."
  value       = local.host
}

output "listener_arn" {
  description = "The load balancer's HTTPS listener. Null for a worker."
  value       = local.routed ? data.aws_lb_listener.https[0].arn : null
}

output "load_balancer_arn_suffix" {
  description = "The load balancer's name in CloudWatch. Null for a worker."
  value       = local.routed ? data.aws_lb.this[0].arn_suffix : null
}

output "load_balancer_dns_name" {
  description = "The load balancer's DNS name. Null for a worker."
  value       = local.routed ? data.aws_lb.this[0].dns_name : null
}

output "load_balancer_zone_id" {
  description = "The zone of that DNS name. Null for a worker."
  value       = local.routed ? data.aws_lb.this[0].zone_id : null
}

output "zone_id" {
  description = "The zone of the host's parent domain. Null for a worker."
  value       = local.routed ? data.aws_route53_zone.this[0].zone_id : null
}

output "tags" {
  description = "The tags of all the app's resources."
  value       = merge(local.own_tags, var.tags)
}
