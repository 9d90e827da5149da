# An API with a queue worker, a nightly job and schema migrations.
name: store
team: core
tags: {cost-centre: retail}

compute:
  image: example.com/store@sha256:4f53cda18c2baa0c0354bb5f9a3ecbe5ed12ab4d8e11ba873c2f11161202b945
  command: [gunicorn, store.wsgi]
  architecture: arm64
  writable: [/tmp]
  health_check_grace_period: 60
  scaling: {min: 2, max: 10, cpu: 60}

routing: {host: store.apps.example.com, priority: 40, paths: ["/api/*"]}

workers:
  - name: mail
    command: [celery, worker]
    scaling: {min: 1, max: 20, queue: jobs, backlog: 100}

jobs:
  - {name: nightly, command: [manage, report], schedule: "cron(0 3 ? * MON-FRI *)", timezone: Europe/Oslo}

release: {command: [manage, migrate]}

resources:
  queues: [{name: jobs, env: JOBS_URL, fifo: false}]
  databases: [{name: main, engine: postgres, url_env: DATABASE_URL, max_storage: 200}]
