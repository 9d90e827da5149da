description: Schedules that EventBridge Scheduler takes.
app:
  name: shop
  team: core
  alarms: {enabled: false}
  jobs:
    - {name: a, command: [a], schedule: "cron(0/15 8-17 ? * 2-6 2030)", timezone: America/Argentina/Buenos_Aires}
    - {name: b, command: [a], schedule: "cron(*/5 * L JAN,jul ? *)", timezone: Etc/GMT+1}
    - {name: c, command: [a], schedule: "cron(15 10 ? * 6L *)"}
    - {name: d, command: [a], schedule: "cron(0 0 ? * 3#2 *)"}
    - {name: e, command: [a], schedule: "cron(0 0 3W * ? *)"}
    - {name: f, command: [a], schedule: rate(1 day), timezone: CET}
    - {name: g, command: [a], schedule: "cron(00,30 09 LW 1-6/2 ? *)"}
assert:
  - length(aws_scheduler_schedule) == 7 && !can(aws_cloudwatch_event_rule)
