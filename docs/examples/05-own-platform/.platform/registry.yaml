# A platform with a kind of resource of its own. Each topic exports its ARN to
# the channel topic_arns, which the settings entry collects.
version: 1

entries:
  - id: topic
    module_path: modules/topic
    output_file: topics.tf
    cardinality: collection
    yaml_list: resources.topics
    vars:
      prefix: expr:${yaml:team}-${yaml:name}
      name: item:name
      fifo: item:fifo|default:false
    exports:
      topic_arns: {output: arn, key: "item:name"}

  - id: settings
    module_path: modules/settings
    output_file: settings.tf
    vars:
      path: expr:/${yaml:team}/${yaml:name}/topics
      values: collect:topic_arns

files:
  - name: providers.tf
    template: |
      provider "aws" {
        region = ${env:AWS_REGION}
      }
