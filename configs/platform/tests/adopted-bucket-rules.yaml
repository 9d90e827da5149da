description: A field that would have no effect on an adopted bucket is refused.
app:
  name: shop
  team: core
  resources:
    buckets: [{name: a, import: old-files, versioning: true, take_over: [], https_only: true, abort_uploads_days: 3}]
error:
  - add policy to take_over
  - For abort_uploads_days to replace them
