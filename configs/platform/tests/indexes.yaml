description: Each index of a table is a resource, with a policy of its own.
app:
  name: shop
  team: core
  resources:
    databases:
      - name: orders
        range_key: time
        range_key_type: N
        indexes:
          - {name: by-customer, hash_key: customer, hash_key_type: B, range_key: time, range_key_type: N, projection: keys_only}
          - {name: by-state, hash_key: state}
      - {name: logs, indexes: [{name: by-time, hash_key: time}]}
      - {name: old, import: Old, hash_key: id, deletion_protection: false, indexes: [{name: by-id, hash_key: id, hash_key_type: N}]}
assert:
  - aws_dynamodb_global_secondary_index.index_orders_by-customer.key_schema[*].attribute_type == ["B", "N"]
  - aws_dynamodb_global_secondary_index.index_orders_by-customer.projection[0].projection_type == "KEYS_ONLY"
  - aws_dynamodb_global_secondary_index.index_orders_by-state.key_schema[*].attribute_name == ["state"]
  - aws_dynamodb_global_secondary_index.index_orders_by-state.timeouts[0].create == "12h"
  - written(aws_dynamodb_global_secondary_index.index_orders_by-state.table_name) == "aws_dynamodb_table.db_orders.name"
  - jsondecode(aws_iam_role_policy.policy_index_orders_by_state.policy).Statement[0].Action == ["dynamodb:Query", "dynamodb:Scan"]
