output "access_policy_json" {
  description = "Lets the app read the index."
  value       = local.policy
}

output "policy_size" {
  description = "The characters that the policy has."
  value       = length(local.policy)
}

output "key_types" {
  description = "The type of each key, by TABLE/ATTRIBUTE."
  value = merge(
    { "${var.table_cloud_name}/${var.hash_key}" = var.hash_key_type },
    { for key in var.range_key[*] : "${var.table_cloud_name}/${key}" => var.range_key_type },
  )
}
