description: The longest names that AWS allows are accepted, in the spelling that it needs.
app:
  name: aaaaaaaaaaaaaaaaaaaaaaaaaaaa
  team: a_b
  routing: {host: a.example.com, priority: 1}
  resources:
    buckets: [{name: BBBBBBBBBBBBBBBBB}]
    queues: [{name: qqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqq}]
    databases: [{name: dddddddddddddddddddddddddddddd, engine: postgres}]
assert:
  - length(aws_lb_target_group.routing.name) == 32 && startswith(aws_lb_target_group.routing.name, "a-b-aaa")
  - length(one(values(aws_s3_bucket)).bucket) == 63 && endswith(one(values(aws_s3_bucket)).bucket, "bbb-123456789012")
  - length(one(values(aws_db_instance)).identifier) == 63
  - length(values(aws_sqs_queue)[1].name) == 80
