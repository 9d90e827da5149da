description: A secret's value is set outside Terraform, and the app gets a role of its own to read it at the start.
app:
  name: shop
  team: core
  resources:
    secrets:
      - {name: payment-key, description: The key of the payment provider, env: PAYMENT_KEY}
      - {name: token, cloud_name: old-token}
assert:
  - values(aws_ssm_parameter)[*].name == ["core-shop-payment-key", "core-shop-old-token"]
  - values(aws_ssm_parameter)[*].lifecycle[0].prevent_destroy == [true, true]
  - aws_ssm_parameter.secret_payment-key.description == "The key of the payment provider"
  - written(aws_ssm_parameter.secret_payment-key.value) == null
  - contains(jsondecode(aws_iam_role_policy.policy_secret_payment_key.policy).Statement[0].Action, "ssm:GetParameter")
  - written(aws_ecs_task_definition.main.execution_role_arn) == "aws_iam_role.main_execution.arn"
  - |
    {for s in jsondecode(aws_ecs_task_definition.main.container_definitions)[0].secrets : s.name => written(s.valueFrom)} ==
    {PAYMENT_KEY = "aws_ssm_parameter.secret_payment-key.arn"}
  # A task cannot start before its role may read the secret.
  - aws_ecs_task_definition.main.depends_on == [aws_iam_role_policy.main_execution]
