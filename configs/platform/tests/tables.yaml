description: A database is a DynamoDB table unless it names another engine.
app:
  name: shop
  team: core
  resources:
    databases:
      - {name: carts, range_key: added}
      - name: user-events
        engine: dynamodb
        cloud_name: events
        hash_key: user
        hash_key_type: N
        range_key: time
        range_key_type: B
        ttl_attribute: expires
        deletion_protection: true
        env: EVENTS
assert:
  - values(aws_dynamodb_table)[*].name == ["core-shop-carts", "core-shop-events"]
  - values(aws_dynamodb_table)[*].lifecycle[0].prevent_destroy == [true, true]
  - values(aws_dynamodb_table)[*].deletion_protection_enabled == [false, true]
  - aws_dynamodb_table.db_carts.attribute[*].name == ["id", "added"]
  - aws_dynamodb_table.db_carts.attribute[*].type == ["S", "S"]
  - '!aws_dynamodb_table.db_carts.ttl[0].enabled'
  - aws_dynamodb_table.db_user-events.hash_key == "user" && aws_dynamodb_table.db_user-events.range_key == "time"
  - aws_dynamodb_table.db_user-events.attribute[*].type == ["N", "B"]
  - aws_dynamodb_table.db_user-events.ttl[0].enabled && aws_dynamodb_table.db_user-events.ttl[0].attribute_name == "expires"
  - contains(jsondecode(aws_iam_role_policy.policy_db_user_events.policy).Statement[0].Action, "dynamodb:Query")
  - jsondecode(aws_ecs_task_definition.main.container_definitions)[0].environment == [{name = "EVENTS", value = "core-shop-events"}]
