description: An environment has its own state, account, region and cloud names.
app:
  name: search
  team: core
  resources:
    buckets: [{name: index}]
  environments:
    staging: {account_id: "111111111111", region: eu-west-1}
environment: staging
set: {project: acme}
assert:
  - backend.s3.bucket == "acme-state-111111111111-eu-west-1"
  - backend.s3.key == "apps/core/search/staging/terraform.tfstate"
  - provider.aws.region == "eu-west-1"
  - aws_s3_bucket.bucket_index.bucket == "core-search-staging-index-111111111111"
