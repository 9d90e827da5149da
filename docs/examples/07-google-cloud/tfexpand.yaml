version: 1

environments:
  staging:
    set: {project: acme-staging}
  prod:
    set: {project: acme-prod, region: europe-west4}
  "pr-*": {like: staging}
