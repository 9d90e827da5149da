# A container service on AWS ECS Fargate. Apply foundation/ once in each account
# and region first: it makes everything that the entries look up.
version: 1

constants:
  project: acme

ignore: [auth, budget_alert_nok]

fields:
  domain: {type: string, description: "Another way to set routing.host. If you set both, routing.host wins."}
  alarms.enabled: {type: bool, description: Whether the app has CloudWatch alarms.}
  resources.buckets[].env: {type: string, description: The environment variable that receives the bucket's name.}
  resources.databases[].env: {type: string, description: "The environment variable that receives the table's name, or PostgreSQL's host:port."}
  resources.databases[].host_env: {type: string, description: The environment variable that receives PostgreSQL's host.}
  resources.databases[].port_env: {type: string, description: The environment variable that receives PostgreSQL's port.}
  resources.databases[].password_env: {type: string, description: The environment variable that receives PostgreSQL's password.}
  resources.secrets[].env: {type: string, description: The environment variable that receives the secret's value.}
  resources.queues[].env: {type: string, description: The environment variable that receives the queue's URL.}

channels:
  policy_size: {}

name_fields:
  cloud_name: yaml:cloud_name|expr:${yaml:team}-${yaml:name}

entries:
  - id: platform
    description: Names the app, and looks up what the foundation made.
    module_path: modules/platform
    output_file: platform.tf
    vars:
      app: yaml:name
      team: yaml:team
      cloud_name: yaml:cloud_name|default:null
      host: yaml:routing.host|yaml:domain|default:null
      project: constant:project
      account_id: env:AWS_ACCOUNT_ID
      region: env:AWS_REGION
      environment: env:APP_ENVIRONMENT|default:null
      preview: &preview env:APP_PREVIEW|default:false

  - id: ecr
    description: The repository for the app's images.
    module_path: modules/ecr
    output_file: ecr.tf
    holds_data: [aws_ecr_repository.this]
    vars:
      name: ref:platform.name
      disposable: *preview
    unique:
      cloud name of a repository: &regional hcl:formatlist("%s in %s/%s", ${output:names}, ${env:AWS_ACCOUNT_ID}, ${env:AWS_REGION})

  - id: routing
    description: Sends a host's HTTPS requests to the service.
    module_path: modules/routing
    output_file: routing.tf
    condition: &host yaml:routing.host|yaml:domain
    vars:
      name: ref:platform.name
      vpc_id: ref:platform.vpc_id
      listener_arn: ref:platform.listener_arn
      load_balancer_dns_name: ref:platform.load_balancer_dns_name
      load_balancer_zone_id: ref:platform.load_balancer_zone_id
      zone_id: ref:platform.zone_id
      host: ref:platform.host
      priority: yaml:routing.priority
      any_priority: *preview
      deregistration_delay: yaml:routing.deregistration_delay|default:30
      port: &port yaml:compute.port|default:8000
      health_check: yaml:compute.health_check|default:/health
      health_check_matcher: yaml:compute.health_check_matcher|default:200
    unique:
      host: output:host
      listener priority: hcl:formatlist("%d on %s in %s/%s", ${output:priorities}, ${constant:project}, ${env:AWS_ACCOUNT_ID}, ${env:AWS_REGION})
      cloud name of a target group: *regional

  - id: task_role
    description: The role that the app's code runs as, with a policy for each item.
    module_path: modules/task_role
    output_file: iam.tf
    rename: task
    resources:
      aws_iam_role_policy.granted: {name: "policy_{snake_key}"}
    vars:
      name: ref:platform.name
      account_id: env:AWS_ACCOUNT_ID
      permissions_boundary: ref:platform.permissions_boundary
      trusted_service: yaml:compute.trusted_service|default:ecs-tasks.amazonaws.com
      log_group_arn: ref:service.log_group_arn
      policies: collect:access_policy_json
    exports:
      policy_size: {output: policy_size, key: logs}
    unique: &role
      cloud name of a role: hcl:formatlist("%s in %s", ${output:names}, ${env:AWS_ACCOUNT_ID})

  - id: service
    description: Runs the app's container.
    module_path: modules/service
    output_file: service.tf
    rename: main
    vars:
      name: ref:platform.name
      account_id: env:AWS_ACCOUNT_ID
      region: env:AWS_REGION
      cluster_arn: ref:platform.cluster_arn
      subnet_ids: ref:platform.subnet_ids
      task_security_group_id: ref:platform.task_security_group_id
      security_groups: collect:security_groups
      shared_execution_role_arn: ref:platform.execution_role_arn
      permissions_boundary: ref:platform.permissions_boundary
      task_role_arn: ref:task_role.arn
      repository_url: ref:ecr.url
      repository_arn: ref:ecr.arn
      routed: ref:platform.routed
      target_group_arn: ref:routing.target_group_arn|default:null
      image_tag: yaml:compute.image_tag|default:latest
      cpu: yaml:compute.cpu|default:512
      memory: yaml:compute.memory|default:1024
      port: *port
      desired_count: yaml:compute.desired_count|default:1
      user: yaml:compute.user|default:1000
      readonly_root_filesystem: yaml:compute.readonly_root_filesystem|default:true
      environment: collect:env_vars
      secrets: collect:secret_vars
    unique: *role

  - id: alarms
    description: CloudWatch alarms, sent to the foundation's topic.
    module_path: modules/alarms
    output_file: alarms.tf
    rename: alarm
    condition: yaml:alarms.enabled|default:true
    vars:
      name: ref:platform.name
      project: constant:project
      cluster_name: ref:platform.cluster_name
      service_name: ref:service.name
      routed: ref:platform.routed
      load_balancer_arn_suffix: ref:platform.load_balancer_arn_suffix
      target_group_arn_suffix: ref:routing.target_group_arn_suffix|default:null
      cpu_threshold: yaml:alarms.cpu_threshold|default:80
      memory_threshold: yaml:alarms.memory_threshold|default:80
      error_5xx_threshold: yaml:alarms.error_5xx_threshold|default:10

  - id: bucket
    description: A private, encrypted S3 bucket.
    module_path: modules/bucket
    output_file: buckets.tf
    cardinality: collection
    yaml_list: resources.buckets
    holds_data: [aws_s3_bucket.this]
    import: aws_s3_bucket.this
    vars:
      prefix: ref:platform.name
      name: item:name
      cloud_name: item:cloud_name|item:name
      import_id: item:import|default:null
      account_id: env:AWS_ACCOUNT_ID
      versioning: item:versioning|default:true
      expire_days: item:expire_days|default:0
      disposable: *preview
      take_over: item:take_over|default:null
    exports:
      <<: &access {access_policy_json: true, policy_size: {output: policy_size}}
      env_var: {output: name, target: environment}
    unique:
      cloud name of a bucket: output:names
    name_fields: &name_fields
      cloud_name: item:cloud_name|item:name
      import: item:import|default:null
    assert:
      - condition: hcl:!can(item.import) || can([item.versioning, item.take_over])
        message: >-
          An adopted bucket must state versioning, as it is in AWS, and take_over. With take_over: [] it keeps its
          own encryption and public access. If this import has been applied before, the platform manages those
          already, so write take_over: [encryption, public_access].

  - id: database
    description: A DynamoDB table, billed by request.
    module_path: modules/dynamodb
    output_file: databases.tf
    rename: db
    cardinality: collection
    yaml_list: resources.databases
    engine_filter: dynamodb
    holds_data: [aws_dynamodb_table.this]
    import: aws_dynamodb_table.this
    vars:
      prefix: ref:platform.name
      name: item:name
      cloud_name: item:cloud_name|item:name
      import_id: item:import|default:null
      hash_key: item:hash_key|default:id
      hash_key_type: item:hash_key_type|default:S
      range_key: item:range_key|default:null
      range_key_type: item:range_key_type|default:S
      ttl_attribute: item:ttl_attribute|default:null
      deletion_protection: item:deletion_protection|default:false
      disposable: *preview
      take_over: item:take_over|default:null
    exports:
      <<: *access
      env_var: {output: name, target: environment}
    unique:
      cloud name of a table: *regional
      # DynamoDB cannot change a table's keys, so that is guarded as a new name is.
      cloud name with the keys of a table: expr:${output:keyed_name} in ${env:AWS_ACCOUNT_ID}/${env:AWS_REGION}
    name_fields:
      <<: *name_fields
      hash_key: item:hash_key|default:id
      hash_key_type: item:hash_key_type|default:S
      range_key: item:range_key|default:null
      range_key_type: item:range_key_type|default:S
    assert:
      - condition: hcl:!can(item.import) || can([item.hash_key, item.deletion_protection])
        message: An adopted table must state hash_key, deletion_protection and, if it has one, range_key, as they are in AWS.
    before_destroy:
      condition: hcl:!${item:deletion_protection|default:false}
      message: &protected >-
        AWS will not delete it while deletion_protection is on. First keep the item as it was, with
        deletion_protection: false, and generate and apply that. Then make this change again.

  - id: clients
    description: The security group that lets the app's tasks, and no others, reach its PostgreSQL instances.
    module_path: modules/clients
    output_file: databases.tf
    rename: postgres_clients
    condition: collect:instances
    vars:
      name: ref:platform.name
      vpc_id: ref:platform.vpc_id
    exports:
      security_groups: {output: id}

  - id: rds
    description: A PostgreSQL instance with a generated password. Its user and database are both called app.
    module_path: modules/postgres
    output_file: databases.tf
    cardinality: collection
    yaml_list: resources.databases
    engine_filter: postgres
    holds_data: [aws_db_instance.this]
    import: aws_db_instance.this
    vars:
      prefix: ref:platform.name
      name: item:name
      cloud_name: item:cloud_name|item:name
      import_id: item:import|default:null
      vpc_id: ref:platform.vpc_id
      subnet_ids: ref:platform.subnet_ids
      client_security_group_id: ref:clients.id
      engine_version: item:engine_version|default:16
      instance_class: item:instance_class|default:db.t3.micro
      allocated_storage: item:allocated_storage|default:20
      backup_retention_period: item:backup_retention_period|default:7
      multi_az: item:multi_az|default:false
      deletion_protection: item:deletion_protection|default:true
      disposable: *preview
    exports:
      <<: *access
      instances: {output: names}
      env_var:
        - {output: endpoint, target: environment}
        - {output: host, yaml_field: host_env, target: environment}
        - {output: port, yaml_field: port_env, target: environment}
        - {output: password_arn, yaml_field: password_env, target: secrets}
    unique:
      cloud name of a database: *regional
      cloud name of a parameter: expr:${output:password_name} in ${env:AWS_ACCOUNT_ID}/${env:AWS_REGION}
    name_fields: *name_fields
    assert:
      - condition: >-
          hcl:!can(item.import) || can([item.engine_version, item.instance_class, item.allocated_storage,
          item.backup_retention_period, item.multi_az, item.deletion_protection])
        message: >-
          An adopted PostgreSQL instance must state engine_version, instance_class, allocated_storage,
          backup_retention_period, multi_az and deletion_protection, as they are in AWS.
    before_destroy:
      condition: hcl:!${item:deletion_protection|default:true}
      message: *protected

  - id: secret
    description: An encrypted SSM parameter, whose value is set outside Terraform.
    module_path: modules/secret
    output_file: secrets.tf
    cardinality: collection
    yaml_list: resources.secrets
    holds_data: [aws_ssm_parameter.this]
    import: aws_ssm_parameter.this
    vars:
      prefix: ref:platform.name
      name: item:name
      cloud_name: item:cloud_name|item:name
      import_id: item:import|default:null
      description: item:description|default:null
    exports:
      <<: *access
      env_var: {output: arn, target: secrets}
    unique:
      cloud name of a parameter: *regional
    name_fields: *name_fields

  - id: queue
    description: An encrypted SQS queue and its dead-letter queue.
    module_path: modules/queue
    output_file: queues.tf
    cardinality: collection
    yaml_list: resources.queues
    holds_data: [aws_sqs_queue.this, aws_sqs_queue.dlq]
    import: aws_sqs_queue.this
    vars:
      prefix: ref:platform.name
      name: item:name
      cloud_name: item:cloud_name|item:name
      import_id: item:import|default:null
      visibility_timeout: item:visibility_timeout|default:30
      retention_seconds: item:retention_seconds|default:345600
      max_receive_count: item:max_receive_count|default:3
      take_over: item:take_over|default:null
    exports:
      <<: *access
      env_var: {output: url, target: environment}
    unique:
      cloud name of a queue: *regional
    name_fields: *name_fields
    assert:
      - condition: hcl:!can(item.import) || can([item.retention_seconds, item.visibility_timeout, item.take_over])
        message: >-
          An adopted queue must state retention_seconds and visibility_timeout, as they are in AWS, and take_over.
          With take_over: [] it keeps its own redrive policy. If this import has been applied before, the queue
          has the platform's dead-letter queue already, so write take_over: [redrive_policy].
      - condition: hcl:!can([item.max_receive_count, item.import]) || try(length(item.take_over) > 0, true)
        message: An adopted queue keeps its own redrive policy. For max_receive_count to apply, add redrive_policy to take_over.

assert:
  - condition: hcl:${yaml:routing.priority|default:null} == null || ${yaml:routing.host|yaml:domain|default:null} != null
    message: A priority needs a host. Add routing.host, or remove routing to make the app a worker.
  - condition: hcl:sum(values(${collect:policy_size})) <= 10240
    severity: warning
    message: >-
      hcl:format("The policies of this app's %d resources come to about %d characters, but
      a role's inline policies may total 10,240, so AWS will refuse some of them.
      Split the app, or share resources, such as one bucket with several prefixes.",
      length(${collect:access_policy_json}), sum(values(${collect:policy_size})))

files:
  - name: backend.tf
    template: |
      terraform {
        backend "s3" {
          bucket       = "${constant:project}-state-${env:AWS_ACCOUNT_ID}-${env:AWS_REGION}"
          key          = join("/", compact(["apps", ${yaml:team}, ${env:APP_SERVICE|yaml:name}, ${env:APP_ENVIRONMENT|default:null}, "terraform.tfstate"]))
          region       = ${env:AWS_REGION}
          encrypt      = true
          use_lockfile = true
        }
      }

  - name: providers.tf
    template: |
      terraform {
        required_version = ">= 1.11"

        required_providers {
          aws = {
            source  = "hashicorp/aws"
            version = "~> 6.0"
          }
        }
      }

      provider "aws" {
        region = ${env:AWS_REGION}
      }

  - name: outputs.tf
    condition: *host
    template: |
      output "service_url" {
        description = "Where the service answers."
        value       = ${ref:routing.url}
      }

  - name: outputs.tf
    template: |
      output "ecr_url" {
        description = "The repository to push the app's images to."
        value       = ${ref:ecr.url}
      }

      output "service_name" {
        description = "The ECS service."
        value       = ${ref:service.name}
      }

      output "task_role_arn" {
        description = "The role that the app's code runs as."
        value       = ${ref:task_role.arn}
      }

      output "log_group" {
        description = "The CloudWatch log group of the app's output."
        value       = ${ref:service.log_group}
      }

gitignore: |
  .terraform/
  *.tfstate
  *.tfstate.*
  *.tfplan
  crash.log
