output "name" {
  description = "The table's name."
  value       = aws_dynamodb_table.this.name
}

output "access_policy_json" {
  description = "Lets the app read and write the items."
  value = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect = "Allow"
      Action = [
        "dynamodb:BatchGetItem",
        "dynamodb:BatchWriteItem",
        "dynamodb:ConditionCheckItem",
        "dynamodb:DeleteItem",
        "dynamodb:DescribeTable",
        "dynamodb:GetItem",
        "dynamodb:PutItem",
        "dynamodb:Query",
        "dynamodb:Scan",
        "dynamodb:UpdateItem",
      ]
      Resource = aws_dynamodb_table.this.arn
    }]
  })
}

output "policy_size" {
  description = "The characters that the policy has once its ARNs are known."
  value       = 339 + length(var.region) + length(local.name)
}

output "names" {
  description = "The cloud names that it takes."
  value       = [local.name]
}

output "keyed_name" {
  description = "The name with the keys. A change to any of them makes a new table."
  value       = "${local.name} keyed by ${var.hash_key}:${var.hash_key_type}${var.range_key == null ? "" : " and ${var.range_key}:${var.range_key_type}"}"
}

output "key_types" {
  description = "The type of each key, by TABLE/ATTRIBUTE. An adopted table need not state them."
  value = merge(
    { for key in [var.hash_key] : "${local.name}/${key}" => var.hash_key_type if !local.adopted },
    { for key in var.range_key[*] : "${local.name}/${key}" => var.range_key_type if !local.adopted },
  )
}
