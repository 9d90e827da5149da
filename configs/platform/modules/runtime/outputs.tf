output "settings" {
  description = "What all the app's containers share."
  value = {
    name               = var.name
    region             = var.region
    image              = var.image == null ? "${var.repository_url}:${var.image_tag}" : var.image
    architecture       = upper(var.architecture)
    user               = var.user
    read_only          = var.readonly_root_filesystem
    writable           = distinct(var.writable != null ? var.writable : var.readonly_root_filesystem ? ["/tmp"] : [])
    environment        = var.environment
    secrets            = var.secrets
    log_group          = aws_cloudwatch_log_group.this.name
    task_role_arn      = var.task_role_arn
    execution_role_arn = concat(aws_iam_role.execution[*].arn, [var.shared_execution_role_arn])[0]
    cluster_arn        = var.cluster_arn
    cluster_name       = var.cluster_name
    subnet_ids         = var.subnet_ids
    security_group_ids = concat([var.task_security_group_id], values(var.security_groups))
  }

  # A task starts as soon as it is defined.
  depends_on = [aws_iam_role_policy.execution]
}

output "log_group" {
  description = "The log group's name."
  value       = aws_cloudwatch_log_group.this.name
}

output "log_group_arn" {
  description = "The log group's ARN."
  value       = aws_cloudwatch_log_group.this.arn
}

output "names" {
  description = "The name of its own execution role, if it has one."
  value       = local.execution_roles
}
