description: An environment has its own names, and its own settings.
app: {name: shop}
environment: staging
set: {region: south}
assert:
  - output.deployment.name == "shop-staging"
  - output.deployment.region == "south"
