name: mailer
team: core

resources:
  queues:
    - name: outbox
      env: OUTBOX_URL
