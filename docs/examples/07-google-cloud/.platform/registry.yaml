# A Cloud Run service, with buckets and Pub/Sub topics that its service account may use.
version: 1

# Each environment in tfexpand.yaml sets its project.
constants:
  project: null
  region: europe-west1

locals:
  prefix: expr:${yaml:name}-${env:APP_ENVIRONMENT}
  disposable: env:APP_PREVIEW|default:false

entries:
  - id: account
    description: The identity of the service.
    module_path: modules/service-account
    output_file: service.tf
    vars:
      name: local:prefix
    unique:
      cloud name of a service account: expr:${constant:project}/${local:prefix}

  - id: service
    description: The app's container, on Cloud Run.
    module_path: modules/service
    output_file: service.tf
    # The container starts once it has its permissions.
    depends_on: [bucket, topic, subscription]
    vars:
      name: local:prefix
      region: constant:region
      service_account: ref:account.email
      image: yaml:service.image
      public: yaml:service.public|omit
      memory: yaml:service.memory|omit
      min_instances: yaml:service.min_instances|omit
      env: collect:env_vars
      disposable: local:disposable

  - id: bucket
    description: A private Cloud Storage bucket.
    module_path: modules/bucket
    output_file: buckets.tf
    cardinality: collection
    yaml_list: buckets
    locals:
      own_name: item:cloud_name|item:name
      # All of Google Cloud shares one set of bucket names.
      name: expr:${constant:project}-${local:prefix}-${local:own_name}
    vars:
      name: local:name
      region: constant:region
      member: ref:account.member
      versioning: item:versioning|omit
      expire_days: item:expire_days|omit
      disposable: local:disposable
    exports:
      env_vars: {key: "item:env|default:null", value: "expr:gs://${output:name}"}
    holds_data: [google_storage_bucket.this]
    unique:
      cloud name of a bucket: local:name
    name_fields:
      cloud_name: local:own_name

  - id: topic
    description: A Pub/Sub topic that the app publishes to.
    module_path: modules/topic
    output_file: topics.tf
    cardinality: collection
    yaml_list: topics
    locals:
      own_name: item:cloud_name|item:name
      name: expr:${local:prefix}-${local:own_name}
    vars:
      name: local:name
      member: ref:account.member
    exports:
      env_var: {output: id, target: environment}
    holds_data: [google_pubsub_topic.this]
    unique:
      cloud name of a topic: expr:${constant:project}/${local:name}
    name_fields:
      cloud_name: local:own_name

  - id: subscription
    description: A subscription that the app pulls from.
    module_path: modules/subscription
    output_file: topics.tf
    cardinality: collection
    yaml_list: topics[].subscriptions
    locals:
      own_name: item:cloud_name|item:name
      name: expr:${local:prefix}-${parent:cloud_name|parent:name}-${local:own_name}
    vars:
      name: local:name
      topic: hcl:${ref:topic.id}[parent.name]
      member: ref:account.member
      ack_seconds: item:ack_seconds|omit
      retention_days: item:retention_days|omit
    exports:
      env_var: {output: id, target: environment}
    holds_data: [google_pubsub_subscription.this]
    unique:
      cloud name of a subscription: expr:${constant:project}/${local:name}
    name_fields:
      cloud_name: local:own_name

fields:
  name: &name
    description: A name in lower case, which becomes part of the names in Google Cloud.
    pattern: ^[a-z]([a-z0-9-]*[a-z0-9])?$
  environment: {description: The container's environment variables.}
  buckets[].name: *name
  topics[].name: *name
  topics[].subscriptions[].name: *name
  buckets[].cloud_name: &cloud_name
    <<: *name
    description: The name that the item was created with, if it has been renamed since.
  topics[].cloud_name: *cloud_name
  topics[].subscriptions[].cloud_name: *cloud_name
  buckets[].env: &env
    description: The environment variable in which the container finds it.
    pattern: ^[A-Z_][A-Z0-9_]*$
  topics[].env: *env
  topics[].subscriptions[].env: *env
  service.min_instances: {min: 0, max: 10}
  buckets[].expire_days: {min: 1}
  topics[].subscriptions[].ack_seconds: {min: 10, max: 600}
  topics[].subscriptions[].retention_days: {min: 1, max: 31}

files:
  - name: backend.tf
    template: |
      terraform {
        backend "gcs" {
          bucket = "${constant:project}-tfstate"
          prefix = "${yaml:name}/${env:APP_ENVIRONMENT}"
        }
      }

  - name: providers.tf
    template: |
      terraform {
        required_providers {
          google = { source = "hashicorp/google", version = "~> 7.33" }
        }
      }

      provider "google" {
        project = ${constant:project}
        region  = ${constant:region}
      }

  - name: outputs.tf
    template: |
      output "url" {
        value = ${ref:service.url}
      }

gitignore: |
  .terraform/
  *.tfstate
  *.tfstate.*
