output "name" {
  description = "The bucket's name."
  value       = aws_s3_bucket.this.bucket
}

output "access_policy_json" {
  description = "Lets the app list, read, write and delete the objects."
  value = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect   = "Allow"
      Action   = ["s3:ListBucket", "s3:GetObject", "s3:PutObject", "s3:DeleteObject", "s3:AbortMultipartUpload"]
      Resource = [aws_s3_bucket.this.arn, "${aws_s3_bucket.this.arn}/*"]
    }]
  })
}

output "policy_size" {
  description = "The characters that the policy has once its ARNs are known."
  value       = 205 + 2 * length(local.name)
}

output "names" {
  description = "The cloud names that it takes."
  value       = [local.name]
}
