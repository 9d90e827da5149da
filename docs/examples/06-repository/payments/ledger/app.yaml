name: ledger
team: payments
deploy_to: [prod]

resources:
  buckets:
    - name: statements
      env: STATEMENTS_BUCKET
