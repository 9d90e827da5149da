description: A PostgreSQL instance admits only its own app's tasks, which get its password as a secret.
app:
  name: shop
  team: core
  resources:
    databases:
      - {name: clients, engine: postgres}
      - name: order_history
        engine: PostgreSQL
        cloud_name: orders
        engine_version: 16.10
        instance_class: db.m7g.large
        allocated_storage: 50
        backup_retention_period: 0
        multi_az: true
        deletion_protection: false
        env: DB_ENDPOINT
        host_env: DB_HOST
        port_env: DB_PORT
        password_env: DB_PASSWORD
assert:
  - values(aws_db_instance)[*].identifier == ["core-shop-clients", "core-shop-orders"]
  - values(aws_db_instance)[*].engine_version == ["16", "16.10"]
  - values(aws_db_instance)[*].instance_class == ["db.t3.micro", "db.m7g.large"]
  - values(aws_db_instance)[*].allocated_storage == [20, 50]
  - values(aws_db_instance)[*].backup_retention_period == [7, 0]
  - values(aws_db_instance)[*].multi_az == [false, true]
  - values(aws_db_instance)[*].deletion_protection == [true, false]
  - values(aws_db_instance)[*].lifecycle[0].prevent_destroy == [true, true]
  - keys(aws_db_subnet_group) == keys(aws_db_instance) && keys(random_password) == keys(aws_db_instance)
  - aws_ssm_parameter.rds_order_history_password.type == "SecureString"
  - written(aws_db_instance.rds_clients.vpc_security_group_ids) == "[aws_security_group.rds_clients.id]"
  - written(aws_security_group_rule.rds_clients.security_group_id) == "aws_security_group.rds_clients.id"
  - |
    [for rule in aws_security_group_rule : written(rule.source_security_group_id)] ==
    ["aws_security_group.postgres_clients.id", "aws_security_group.postgres_clients.id"]
  - |
    [for id in aws_ecs_service.main.network_configuration[0].security_groups : written(id)] ==
    ["data.aws_security_group.platform_tasks.id", "aws_security_group.postgres_clients.id"]
  - jsondecode(aws_ecs_task_definition.main.container_definitions)[0].environment[*].name == ["DB_ENDPOINT", "DB_HOST", "DB_PORT"]
  - jsondecode(aws_ecs_task_definition.main.container_definitions)[0].secrets[*].name == ["DB_PASSWORD"]
