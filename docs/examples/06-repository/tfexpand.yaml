# The settings of every app in and below this folder.
version: 1
required_version: "~> 0.2"
set: {project: acme}

environments:
  staging:
    account_id: "111111111111"
    region: eu-west-1
  prod:
    account_id: "222222222222"
    region: eu-west-1
  # Generated only when --env names one, such as pr-12.
  "pr-*": {like: staging}
