terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 6.0" }
  }
}

data "aws_sns_topic" "this" {
  name = "${var.project}-alerts"
}

resource "aws_cloudwatch_metric_alarm" "cpu_high" {
  alarm_name          = "${var.name}-cpu-high"
  alarm_description   = "CPU use has been high for ten minutes."
  namespace           = "AWS/ECS"
  metric_name         = "CPUUtilization"
  dimensions          = { ClusterName = var.cluster_name, ServiceName = var.service_name }
  statistic           = "Average"
  period              = 300
  evaluation_periods  = 2
  comparison_operator = "GreaterThanOrEqualToThreshold"
  threshold           = var.cpu_threshold
  treat_missing_data  = "notBreaching"
  alarm_actions       = [data.aws_sns_topic.this.arn]
  ok_actions          = [data.aws_sns_topic.this.arn]
}

resource "aws_cloudwatch_metric_alarm" "memory_high" {
  alarm_name          = "${var.name}-memory-high"
  alarm_description   = "Memory use has been high for ten minutes."
  namespace           = "AWS/ECS"
  metric_name         = "MemoryUtilization"
  dimensions          = { ClusterName = var.cluster_name, ServiceName = var.service_name }
  statistic           = "Average"
  period              = 300
  evaluation_periods  = 2
  comparison_operator = "GreaterThanOrEqualToThreshold"
  threshold           = var.memory_threshold
  treat_missing_data  = "notBreaching"
  alarm_actions       = [data.aws_sns_topic.this.arn]
  ok_actions          = [data.aws_sns_topic.this.arn]
}

resource "aws_cloudwatch_metric_alarm" "unhealthy_targets" {
  count = var.routed ? 1 : 0

  alarm_name          = "${var.name}-unhealthy-targets"
  alarm_description   = "Tasks have failed their health check for three minutes."
  namespace           = "AWS/ApplicationELB"
  metric_name         = "UnHealthyHostCount"
  dimensions          = { LoadBalancer = var.load_balancer_arn_suffix, TargetGroup = var.target_group_arn_suffix }
  statistic           = "Minimum"
  period              = 60
  evaluation_periods  = 3
  comparison_operator = "GreaterThanOrEqualToThreshold"
  threshold           = 1
  treat_missing_data  = "notBreaching"
  alarm_actions       = [data.aws_sns_topic.this.arn]
  ok_actions          = [data.aws_sns_topic.this.arn]
}

resource "aws_cloudwatch_metric_alarm" "target_5xx" {
  count = var.routed ? 1 : 0

  alarm_name          = "${var.name}-target-5xx"
  alarm_description   = "The service is answering with server errors."
  namespace           = "AWS/ApplicationELB"
  metric_name         = "HTTPCode_Target_5XX_Count"
  dimensions          = { LoadBalancer = var.load_balancer_arn_suffix, TargetGroup = var.target_group_arn_suffix }
  statistic           = "Sum"
  period              = 300
  evaluation_periods  = 1
  comparison_operator = "GreaterThanOrEqualToThreshold"
  threshold           = var.error_5xx_threshold
  treat_missing_data  = "notBreaching"
  alarm_actions       = [data.aws_sns_topic.this.arn]
  ok_actions          = [data.aws_sns_topic.this.arn]
}
