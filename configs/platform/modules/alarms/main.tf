terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 6.0" }
  }
}

locals {
  service = { ClusterName = var.cluster_name, ServiceName = var.service_name }

  own = merge(
    {
      cpu-high    = { description = "CPU use has been high for ten minutes.", namespace = "AWS/ECS", metric = "CPUUtilization", dimensions = local.service, statistic = "Average", periods = 2, threshold = var.cpu_threshold }
      memory-high = { description = "Memory use has been high for ten minutes.", namespace = "AWS/ECS", metric = "MemoryUtilization", dimensions = local.service, statistic = "Average", periods = 2, threshold = var.memory_threshold }
    },
    { for name in ["unhealthy-targets"] : name => {
      description = "Tasks have failed their health check for three minutes."
      namespace   = "AWS/ApplicationELB"
      metric      = "UnHealthyHostCount"
      dimensions  = var.target.dimensions
      statistic   = "Minimum"
      period      = 60
      periods     = 3
      threshold   = 1
    } if var.target != null },
    { for name in ["target-5xx"] : name => {
      description = "The service is answering with server errors."
      namespace   = "AWS/ApplicationELB"
      metric      = "HTTPCode_Target_5XX_Count"
      dimensions  = var.target.dimensions
      statistic   = "Sum"
      threshold   = var.error_5xx_threshold
    } if var.target != null },
  )
}

data "aws_sns_topic" "this" {
  name = "${var.project}-alerts"
}

resource "aws_cloudwatch_metric_alarm" "this" {
  for_each = merge(local.own, [for owner, alarms in var.exported : { for name, alarm in alarms : "${owner}-${name}" => alarm }]...)

  alarm_name          = "${var.name}-${each.key}"
  alarm_description   = each.value.description
  namespace           = each.value.namespace
  metric_name         = each.value.metric
  dimensions          = each.value.dimensions
  statistic           = each.value.statistic
  period              = try(each.value.period, 300)
  evaluation_periods  = try(each.value.periods, 1)
  comparison_operator = try(each.value.comparison, "GreaterThanOrEqualToThreshold")
  threshold           = each.value.threshold
  treat_missing_data  = try(each.value.missing, "notBreaching")
  alarm_actions       = [data.aws_sns_topic.this.arn]
  ok_actions          = [data.aws_sns_topic.this.arn]
}
