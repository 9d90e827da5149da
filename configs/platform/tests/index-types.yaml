description: DynamoDB gives an attribute one type in all the indexes of a table.
app:
  name: shop
  team: core
  resources:
    databases: [{name: carts, indexes: [{name: one, hash_key: user}, {name: two, hash_key: user, hash_key_type: N}]}]
error: another type
