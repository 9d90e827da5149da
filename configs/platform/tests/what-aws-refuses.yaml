description: Each of these would fail the apply, or never work.
app:
  name: shop
  team: core
  tags: {Team: other}
  compute: {image: "example.com/shop:1", image_tag: v2, writable: [tmp], scaling: {min: 3, max: 2}}
  routing: {host: shop.example.com, priority: 1, paths: [api]}
  workers: [{name: mail, command: [], cpu: 300, scaling: {max: 2, backlog: 5}}]
  jobs:
    - {name: unix, command: [a], schedule: "0 3 * * 1-5"}
    - {name: both-days, command: [a], schedule: "cron(0 3 * * MON *)", timezone: oslo}
    - {name: sunday, command: [a], schedule: "cron(0 3 ? * 0 *)"}
  resources:
    databases: [{name: main, engine: postgres, max_storage: 21, indexes: [{name: by-id, hash_key: id}]}]
error:
  - differ only in case
  - Put the tag in image
  - Give absolute paths
  - min may not be above max
  - A path starts with a slash
  - as a list, such as
  - Fargate offers a cpu
  - A backlog is that of a queue
  - is cron(0 3 ? * MON-FRI *)
  - must be ?
  - IANA
  - where 1 is Sunday
  - a tenth above
  - Only a DynamoDB table has indexes
