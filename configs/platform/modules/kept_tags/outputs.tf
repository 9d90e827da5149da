output "tags" {
  description = "The resource's own tags. Null if it is not adopted."
  value = var.arn == null ? null : {
    for key, value in merge([for found in data.aws_resourcegroupstaggingapi_resources.this[0].resource_tag_mapping_list : found.tags if found.resource_arn == var.arn]...) :
    key => value if !contains(keys(data.aws_default_tags.this[0].tags), key) && !startswith(key, "aws:")
  }
}
