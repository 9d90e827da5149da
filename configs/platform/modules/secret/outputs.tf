output "arn" {
  description = "The parameter's ARN."
  value       = aws_ssm_parameter.this.arn
}

output "access_policy_json" {
  description = "Lets the app read the secret."
  value = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect   = "Allow"
      Action   = ["ssm:GetParameter", "ssm:GetParameters"]
      Resource = aws_ssm_parameter.this.arn
    }]
  })
}

output "policy_size" {
  description = "The characters that the policy has once its ARNs are known."
  value       = 157 + length(var.region) + length(trimprefix(local.name, "/"))
}

output "names" {
  description = "The cloud names that it takes."
  value       = [local.name]
}
