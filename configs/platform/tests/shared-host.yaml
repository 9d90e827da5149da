description: An app takes some paths of a host whose record another app makes.
app:
  name: admin
  team: core
  routing: {host: shop.example.com, priority: 1, paths: [/admin, "/admin/*"], dns_record: false}
assert:
  - '!can(aws_route53_record)'
  - aws_lb_listener_rule.routing.condition[1].path_pattern[0].values == ["/admin", "/admin/*"]
