locals {
  queues  = local.scales ? var.scaling.queue[*] : []
  given   = local.scales ? { for goal, value in { cpu = var.scaling.cpu, memory = var.scaling.memory, requests = var.requests } : goal => value if value != null } : {}
  goals   = local.scales && length(local.given) + length(local.queues) == 0 ? { cpu = 60 } : local.given
  metrics = { cpu = "ECSServiceAverageCPUUtilization", memory = "ECSServiceAverageMemoryUtilization", requests = "ALBRequestCountPerTarget" }
}

resource "aws_appautoscaling_target" "this" {
  count = local.scales ? 1 : 0

  service_namespace  = "ecs"
  scalable_dimension = "ecs:service:DesiredCount"
  resource_id        = "service/${var.runtime.cluster_name}/${aws_ecs_service.this.name}"
  min_capacity       = var.scaling.min
  max_capacity       = var.scaling.max
}

resource "aws_appautoscaling_policy" "this" {
  for_each = local.goals

  name               = each.key
  policy_type        = "TargetTrackingScaling"
  service_namespace  = aws_appautoscaling_target.this[0].service_namespace
  scalable_dimension = aws_appautoscaling_target.this[0].scalable_dimension
  resource_id        = aws_appautoscaling_target.this[0].resource_id

  target_tracking_scaling_policy_configuration {
    target_value = each.value

    predefined_metric_specification {
      predefined_metric_type = local.metrics[each.key]
      resource_label         = each.key == "requests" ? try(var.target.label, null) : null
    }
  }
}

resource "aws_appautoscaling_policy" "backlog" {
  count = length(local.queues)

  name               = "backlog"
  policy_type        = "TargetTrackingScaling"
  service_namespace  = aws_appautoscaling_target.this[0].service_namespace
  scalable_dimension = aws_appautoscaling_target.this[0].scalable_dimension
  resource_id        = aws_appautoscaling_target.this[0].resource_id

  target_tracking_scaling_policy_configuration {
    target_value = coalesce(var.scaling.backlog, 100)

    customized_metric_specification {
      metrics {
        id          = "backlog"
        expression  = "FILL(messages, 0) / tasks"
        return_data = true
      }

      metrics {
        id          = "messages"
        return_data = false

        metric_stat {
          stat = "Maximum"

          metric {
            namespace   = "AWS/SQS"
            metric_name = "ApproximateNumberOfMessagesVisible"

            dimensions {
              name  = "QueueName"
              value = var.queue_names[local.queues[count.index]]
            }
          }
        }
      }

      # Each running task reports its CPU once a minute, so this counts them without Container Insights.
      metrics {
        id          = "tasks"
        return_data = false

        metric_stat {
          stat = "SampleCount"

          metric {
            namespace   = "AWS/ECS"
            metric_name = "CPUUtilization"

            dynamic "dimensions" {
              for_each = local.dimensions

              content {
                name  = dimensions.key
                value = dimensions.value
              }
            }
          }
        }
      }
    }
  }
}
