description: A priority alone would quietly make the app a worker.
app: {name: shop, team: core, routing: {priority: 1}}
error: A priority needs a host
