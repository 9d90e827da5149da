output "name_servers" {
  description = "The servers to delegate the domain to."
  value       = aws_route53_zone.this.name_servers
}

output "state_bucket" {
  description = "The bucket that holds the apps' state."
  value       = aws_s3_bucket.state.bucket
}

output "alerts_topic_arn" {
  description = "The topic that the apps' alarms go to. Subscribe to it."
  value       = aws_sns_topic.alerts.arn
}
