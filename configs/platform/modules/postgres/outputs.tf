output "endpoint" {
  description = "The host and port, joined by a colon."
  value       = aws_db_instance.this.endpoint
}

output "host" {
  description = "The host."
  value       = aws_db_instance.this.address
}

output "port" {
  description = "The port."
  value       = tostring(local.port)
}

output "password_arn" {
  description = "The SSM parameter that holds the password."
  value       = aws_ssm_parameter.password.arn
}

output "password_name" {
  description = "The cloud name of that parameter."
  value       = local.parameter
}

output "access_policy_json" {
  description = "Lets the app read the password."
  value = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect   = "Allow"
      Action   = ["ssm:GetParameter", "ssm:GetParameters"]
      Resource = aws_ssm_parameter.password.arn
    }]
  })
}

output "policy_size" {
  description = "The characters that the policy has once its ARNs are known."
  value       = 157 + length(var.region) + length(local.parameter)
}

output "names" {
  description = "The cloud names that it takes."
  value       = [local.name]
}

output "url_arn" {
  description = "The SSM parameter that holds the URL, if there is one."
  value       = one(aws_ssm_parameter.url[*].arn)
}

output "url_names" {
  description = "The cloud name of that parameter, if there is one."
  value       = var.url_env == null ? [] : ["${local.name}-url"]
}

output "alarms" {
  description = "What to watch."
  value = {
    cpu-high = {
      description = "CPU use has been high for a quarter of an hour."
      namespace   = "AWS/RDS"
      metric      = "CPUUtilization"
      dimensions  = { DBInstanceIdentifier = aws_db_instance.this.identifier }
      statistic   = "Average"
      periods     = 3
      threshold   = 80
    }
    # RDS grows the storage when a tenth is left, so this means that it could not.
    storage-low = {
      description = "The storage is nearly full."
      namespace   = "AWS/RDS"
      metric      = "FreeStorageSpace"
      dimensions  = { DBInstanceIdentifier = aws_db_instance.this.identifier }
      statistic   = "Minimum"
      comparison  = "LessThanThreshold"
      threshold   = ceil(var.allocated_storage / 20) * pow(2, 30)
    }
  }
}
