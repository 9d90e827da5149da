output "family" {
  description = "The task family."
  value       = module.task.family
}
