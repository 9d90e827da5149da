output "url" {
  description = "The queue's URL."
  value       = aws_sqs_queue.this.url
}

output "access_policy_json" {
  description = "Lets the app send, receive and delete messages."
  value = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect = "Allow"
      Action = [
        "sqs:ChangeMessageVisibility",
        "sqs:DeleteMessage",
        "sqs:GetQueueAttributes",
        "sqs:GetQueueUrl",
        "sqs:ReceiveMessage",
        "sqs:SendMessage",
      ]
      Resource = concat([aws_sqs_queue.this.arn], aws_sqs_queue.dlq[*].arn)
    }]
  })
}

output "policy_size" {
  description = "The characters that the policy has once its ARNs are known."
  value       = 213 + sum([for name in local.names : 29 + length(var.region) + length(name)])
}

output "names" {
  description = "The cloud names that it takes."
  value       = local.names
}

output "name" {
  description = "The queue's name."
  value       = aws_sqs_queue.this.name
}

output "alarms" {
  description = "What to watch."
  value = merge(
    {
      old-message = {
        description = "A message has waited too long."
        namespace   = "AWS/SQS"
        metric      = "ApproximateAgeOfOldestMessage"
        dimensions  = { QueueName = aws_sqs_queue.this.name }
        statistic   = "Maximum"
        threshold   = coalesce(var.max_age, min(3600, floor(var.retention_seconds / 2)))
      }
    },
    { for dlq in aws_sqs_queue.dlq : "dead-letters" => {
      description = "The dead-letter queue has a message."
      namespace   = "AWS/SQS"
      metric      = "ApproximateNumberOfMessagesVisible"
      dimensions  = { QueueName = dlq.name }
      statistic   = "Maximum"
      threshold   = 1
    } },
  )
}
