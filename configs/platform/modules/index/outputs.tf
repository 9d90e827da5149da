output "access_policy_json" {
  description = "Lets the app read the index."
  value       = local.policy
}

output "policy_size" {
  description = "The characters that the policy has."
  value       = length(local.policy)
}
