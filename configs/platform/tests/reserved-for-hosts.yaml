app: {name: shop, team: internal, routing: {host: shop.example.com, priority: 1}}
error: start with internal-
