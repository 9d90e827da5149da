output "family" {
  description = "The task family."
  value       = module.task.family
}

output "request" {
  description = "The input of \"aws ecs run-task\"."
  value = jsonencode({
    cluster              = var.runtime.cluster_arn
    taskDefinition       = module.task.arn
    launchType           = "FARGATE"
    propagateTags        = "TASK_DEFINITION"
    networkConfiguration = { awsvpcConfiguration = { subnets = var.runtime.subnet_ids, securityGroups = var.runtime.security_group_ids } }
  })
}
