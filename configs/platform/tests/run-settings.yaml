description: The state follows the variables and the project. Fields for other tools are allowed.
app:
  name: shop
  team: core
  domain: Shop.Example.com
  routing: {priority: 1}
  alarms: {enabled: false}
  auth: {provider: other}
  budget_alert_nok: 5
env: {AWS_ACCOUNT_ID: "012345670123", APP_SERVICE: storefront}
set: {project: zeta}
assert:
  - backend.s3.bucket == "zeta-state-012345670123-eu-central-1"
  - backend.s3.key == "apps/core/storefront/terraform.tfstate"
  - aws_ecs_task_definition.main.family == "core-shop"
  - output.service_url == "https://shop.example.com"
  - data.aws_route53_zone.platform.name == "example.com"
  - '!can(aws_cloudwatch_metric_alarm)'
