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
  resources.databases[].indexes: {max: 20, description: "Global secondary indexes, of a table only. They need version 6.46 or later of the AWS provider."}
  workers: {description: "Further services, without a host."}
  jobs: {description: "Tasks that run on a schedule. They need a foundation that allows jobs. If yours is older, Terraform says so: apply it again."}
  compute.scaling.min: &min {description: The fewest tasks to run.}
  compute.scaling.max: &max {description: The most tasks to run.}
  compute.scaling.cpu: &cpu {min: 1, max: 100, description: "The CPU use to aim for, in percent. With no goal at all, it is 60."}
  compute.scaling.memory: &memory {min: 1, max: 100, description: "The memory use to aim for, in percent."}
  compute.scaling.requests: {min: 1}
  compute.scaling.queue: &queue {refers_to: resources.queues, description: The queue whose backlog to scale on.}
  compute.scaling.backlog: &backlog {min: 1, description: The waiting messages for each task to aim for. The default is 100.}
  workers[].scaling.min: *min
  workers[].scaling.max: *max
  workers[].scaling.cpu: *cpu
  workers[].scaling.memory: *memory
  workers[].scaling.queue: *queue
  workers[].scaling.backlog: *backlog
  workers[].command: {description: The program and its arguments. No shell reads them.}

locals:
  preview: env:APP_PREVIEW|default:false
  place: expr:${env:AWS_ACCOUNT_ID}/${env:AWS_REGION}
  host: yaml:routing.host|yaml:domain
  port: yaml:compute.port|default:8000
  cpu: yaml:compute.cpu|default:512
  memory: yaml:compute.memory|default:1024
  alarms: yaml:alarms.enabled|default:true

channels:
  policy_size: {}
  key_types: {}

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
      host: local:host|omit
      project: constant:project
      <<: &place {account_id: env:AWS_ACCOUNT_ID, region: env:AWS_REGION}
      environment: env:APP_ENVIRONMENT|default:null
      preview: local:preview
      tags: yaml:tags|omit

  - id: ecr
    description: The repository for the app's images.
    module_path: modules/ecr
    output_file: ecr.tf
    holds_data: [aws_ecr_repository.this]
    vars:
      name: ref:platform.name
      disposable: local:preview
    unique:
      cloud name of a repository: &regional hcl:formatlist("%s in %s", ${output:names}, ${local:place})

  - id: routing
    description: Sends a host's HTTPS requests to the service.
    module_path: modules/routing
    output_file: routing.tf
    condition: local:host
    vars:
      name: ref:platform.name
      vpc_id: ref:platform.vpc_id
      listener_arn: ref:platform.listener_arn
      load_balancer_dns_name: ref:platform.load_balancer_dns_name
      load_balancer_zone_id: ref:platform.load_balancer_zone_id
      load_balancer_arn_suffix: ref:platform.load_balancer_arn_suffix
      zone_id: ref:platform.zone_id
      host: ref:platform.host
      priority: yaml:routing.priority
      paths: yaml:routing.paths|omit
      dns_record: yaml:routing.dns_record|omit
      any_priority: local:preview
      deregistration_delay: yaml:routing.deregistration_delay|default:30
      port: local:port
      health_check: yaml:compute.health_check|default:/health
      health_check_matcher: yaml:compute.health_check_matcher|default:200
      health_check_grace_period: yaml:compute.health_check_grace_period|omit
    unique:
      host: output:records
      route: output:routes
      listener priority: hcl:formatlist("%d on %s in %s", ${output:priorities}, ${constant:project}, ${local:place})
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
      <<: *place
      permissions_boundary: ref:platform.permissions_boundary
      trusted_service: yaml:compute.trusted_service|default:ecs-tasks.amazonaws.com
      log_group_arn: ref:runtime.log_group_arn
      policies: collect:access_policy_json
    exports:
      policy_size: {output: policy_size, key: logs}
    unique: &role
      cloud name of a role: hcl:formatlist("%s in %s", ${output:names}, ${env:AWS_ACCOUNT_ID})

  - id: runtime
    description: What all the app's containers share, such as the image, the variables and the log group.
    module_path: modules/runtime
    output_file: service.tf
    resources:
      aws_cloudwatch_log_group.this: {name: main}
      aws_iam_role.execution: {name: main_execution}
      aws_iam_role_policy.execution: {name: main_execution}
    moved:
      - {from: entry.service.aws_cloudwatch_log_group.this, to: aws_cloudwatch_log_group.this}
      - {from: entry.service.aws_iam_role.execution, to: aws_iam_role.execution}
      - {from: entry.service.aws_iam_role_policy.execution, to: aws_iam_role_policy.execution}
    vars:
      name: ref:platform.name
      <<: *place
      cluster_arn: ref:platform.cluster_arn
      cluster_name: ref:platform.cluster_name
      subnet_ids: ref:platform.subnet_ids
      task_security_group_id: ref:platform.task_security_group_id
      security_groups: collect:security_groups
      shared_execution_role_arn: ref:platform.execution_role_arn
      permissions_boundary: ref:platform.permissions_boundary
      task_role_arn: ref:task_role.arn
      repository_url: ref:ecr.url
      repository_arn: ref:ecr.arn
      image: yaml:compute.image|omit
      image_tag: yaml:compute.image_tag|default:latest
      architecture: yaml:compute.architecture|omit
      user: yaml:compute.user|default:1000
      readonly_root_filesystem: yaml:compute.readonly_root_filesystem|default:true
      writable: yaml:compute.writable|omit
      environment: collect:env_vars
      secrets: collect:secret_vars
    unique: *role

  - id: service
    description: Runs the app's container.
    module_path: modules/service
    output_file: service.tf
    rename: main
    resources:
      <<: &task {module.task.aws_ecs_task_definition.this: {name: "{prefix}"}}
      aws_ecs_service.this: {ignore_changes: {desired_count: yaml:compute.scaling}}
    moved: [{from: aws_ecs_task_definition.this, to: module.task.aws_ecs_task_definition.this}]
    vars:
      runtime: ref:runtime.settings
      target: ref:routing.target|omit
      command: yaml:compute.command|omit
      cpu: local:cpu
      memory: local:memory
      port: local:port
      desired_count: yaml:compute.desired_count|default:1
      scaling: yaml:compute.scaling|omit
      requests: yaml:compute.scaling.requests|omit
      queue_names: ref:queue.name
    exports: &service
      alarms: true
      services: {output: task_definition_arn, key: output:family}
    unique: &family
      task family: expr:${output:family} in ${local:place}

  - id: worker
    description: A service without a host, with the app's image, role, variables and secrets.
    module_path: modules/service
    output_file: workers.tf
    cardinality: collection
    yaml_list: workers
    resources:
      <<: *task
      aws_ecs_service.this: {ignore_changes: {desired_count: item:scaling}}
    vars:
      <<: &process
        runtime: ref:runtime.settings
        name: item:name
        command: item:command
        cpu: item:cpu|local:cpu
        memory: item:memory|local:memory
        environment: item:environment|omit
      desired_count: item:desired_count|default:1
      scaling: item:scaling|omit
      queue_names: ref:queue.name
    exports: *service
    unique: *family

  - id: scheduler
    description: The role that starts the app's jobs, and the rule that reports one that fails.
    module_path: modules/scheduler
    output_file: jobs.tf
    condition: collect:jobs
    vars:
      runtime: ref:runtime.settings
      project: constant:project
      account_id: env:AWS_ACCOUNT_ID
      permissions_boundary: ref:platform.permissions_boundary
      families: collect:jobs
      alarms: local:alarms
    exports: {alarms: true}
    unique: *role

  - id: job
    description: A task that runs on a schedule, with the app's image, role, variables and secrets.
    module_path: modules/job
    output_file: jobs.tf
    cardinality: collection
    yaml_list: jobs
    resources: *task
    vars:
      <<: *process
      scheduler: ref:scheduler.settings
      schedule: item:schedule
      timezone: item:timezone|omit
    exports:
      jobs: {value: "expr:${ref:platform.name}-job-${item:name}"}
    unique: *family

  - id: release
    description: A task that deploy.sh runs before each roll-out.
    module_path: modules/release
    output_file: release.tf
    condition: yaml:release
    resources: *task
    # It runs before the rest is applied, and may use any item.
    depends_on: [task_role, rds, index]
    vars:
      runtime: ref:runtime.settings
      command: yaml:release.command
      cpu: yaml:release.cpu|local:cpu
      memory: yaml:release.memory|local:memory
      environment: yaml:release.environment|omit
    unique: *family

  - id: alarms
    description: CloudWatch alarms, sent to the foundation's topic.
    module_path: modules/alarms
    output_file: alarms.tf
    rename: alarm
    condition: local:alarms
    resources:
      aws_cloudwatch_metric_alarm.this: {name: "{prefix}_{snake_key}"}
    moved:
      - {from: aws_cloudwatch_metric_alarm.cpu_high, to: 'aws_cloudwatch_metric_alarm.this["cpu-high"]'}
      - {from: aws_cloudwatch_metric_alarm.memory_high, to: 'aws_cloudwatch_metric_alarm.this["memory-high"]'}
      - {from: "aws_cloudwatch_metric_alarm.unhealthy_targets[0]", to: 'aws_cloudwatch_metric_alarm.this["unhealthy-targets"]'}
      - {from: "aws_cloudwatch_metric_alarm.target_5xx[0]", to: 'aws_cloudwatch_metric_alarm.this["target-5xx"]'}
    vars:
      name: ref:platform.name
      project: constant:project
      cluster_name: ref:platform.cluster_name
      service_name: ref:service.name
      target: ref:routing.target|omit
      exported: collect:alarms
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
      <<: &item
        prefix: ref:platform.name
        account_id: env:AWS_ACCOUNT_ID
        name: item:name
        cloud_name: item:cloud_name|item:name
        import_id: item:import|omit
      versioning: item:versioning|default:true
      expire_days: item:expire_days|default:0
      expire_versions_days: item:expire_versions_days|omit
      abort_uploads_days: item:abort_uploads_days|omit
      https_only: item:https_only|omit
      disposable: local:preview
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
      - condition: hcl:!can(item.import) || !try(item.https_only, false) || try(contains(item.take_over, "policy"), true)
        message: An adopted bucket keeps its own policy. For https_only to replace it, add policy to take_over.
      - condition: hcl:!can(item.import) || try(item.abort_uploads_days == 0 || contains(item.take_over, "lifecycle_rules"), true)
        message: An adopted bucket keeps its own lifecycle rules. For abort_uploads_days to replace them, add lifecycle_rules to take_over.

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
      <<: *item
      region: env:AWS_REGION
      hash_key: item:hash_key|default:id
      hash_key_type: item:hash_key_type|default:S
      range_key: item:range_key|default:null
      range_key_type: item:range_key_type|default:S
      ttl_attribute: item:ttl_attribute|default:null
      deletion_protection: item:deletion_protection|default:false
      disposable: local:preview
      take_over: item:take_over|default:null
    exports:
      <<: *access
      env_var: {output: name, target: environment}
      key_types: true
    unique:
      cloud name of a table: *regional
      # DynamoDB cannot change a table's keys, so that is guarded as a new name is.
      cloud name with the keys of a table: expr:${output:keyed_name} in ${local:place}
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

  - id: index
    description: A global secondary index of a table.
    module_path: modules/index
    output_file: databases.tf
    cardinality: collection
    yaml_list: resources.databases[].indexes
    vars:
      # A database that is no table fails the assert below.
      table: hcl:lookup(${ref:database.name}, parent.name, "")
      table_cloud_name: hcl:lookup(${ref:database.names}, parent.name, [""])[0]
      <<: *place
      name: item:name
      hash_key: item:hash_key
      hash_key_type: item:hash_key_type|omit
      range_key: item:range_key|omit
      range_key_type: item:range_key_type|omit
      projection: item:projection|omit
    exports:
      <<: *access
      key_types: true
    assert:
      - condition: hcl:contains(keys(${ref:database.names}), parent.name)
        message: Only a DynamoDB table has indexes here. Make PostgreSQL's in a migration.
      - condition: >-
          hcl:alltrue([for other in ${collect:key_types} :
          merge(other, ${output:key_types}) == merge(${output:key_types}, other)])
        message: >-
          The table or another index gives one of this index's keys another type. Write the same
          hash_key_type or range_key_type wherever an attribute is a key. The default is S.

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
      <<: *item
      region: env:AWS_REGION
      vpc_id: ref:platform.vpc_id
      subnet_ids: ref:platform.subnet_ids
      client_security_group_id: ref:clients.id
      engine_version: item:engine_version|default:16
      instance_class: item:instance_class|default:db.t3.micro
      allocated_storage: item:allocated_storage|default:20
      max_storage: item:max_storage|omit
      url_env: item:url_env|omit
      backup_retention_period: item:backup_retention_period|default:7
      multi_az: item:multi_az|default:false
      deletion_protection: item:deletion_protection|default:true
      disposable: local:preview
    exports:
      <<: *access
      alarms: true
      instances: {output: names}
      env_var:
        - {output: endpoint, target: environment}
        - {output: host, yaml_field: host_env, target: environment}
        - {output: port, yaml_field: port_env, target: environment}
        - {output: password_arn, yaml_field: password_env, target: secrets}
        - {output: url_arn, yaml_field: url_env, target: secrets}
    unique:
      cloud name of a database: *regional
      cloud name of a parameter: expr:${output:password_name} in ${local:place}
      name of a URL or a secret: hcl:formatlist("%s in %s", ${output:url_names}, ${local:place})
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
      <<: *item
      region: env:AWS_REGION
      description: item:description|default:null
    exports:
      <<: *access
      env_var: {output: arn, target: secrets}
    unique:
      cloud name of a parameter: *regional
      name of a URL or a secret: hcl:[for name in ${output:names} :"${name} in ${local:place}" if endswith(name, "-url")]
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
      <<: *item
      region: env:AWS_REGION
      visibility_timeout: item:visibility_timeout|default:30
      retention_seconds: item:retention_seconds|default:345600
      max_receive_count: item:max_receive_count|default:3
      fifo: item:fifo|omit
      max_age: item:max_age|omit
      take_over: item:take_over|default:null
    exports:
      <<: *access
      alarms: true
      env_var: {output: url, target: environment}
    unique:
      cloud name of a queue: *regional
    name_fields:
      <<: *name_fields
      fifo: item:fifo|default:null
    assert:
      - condition: hcl:!can(item.import) || can([item.retention_seconds, item.visibility_timeout, item.take_over])
        message: >-
          An adopted queue must state retention_seconds and visibility_timeout, as they are in AWS, and take_over.
          With take_over: [] it keeps its own redrive policy. If this import has been applied before, the queue
          has the platform's dead-letter queue already, so write take_over: [redrive_policy].
      - condition: hcl:!can([item.max_receive_count, item.import]) || try(length(item.take_over) > 0, true)
        message: An adopted queue keeps its own redrive policy. For max_receive_count to apply, add redrive_policy to take_over.

assert:
  - condition: hcl:${yaml:routing.priority|default:null} == null || ${local:host|default:null} != null
    message: A priority needs a host. Add routing.host, or remove routing to make the app a worker.
  - condition: hcl:sum(values(${collect:policy_size})) <= 10240
    message: >-
      hcl:format("The policies of this app's %d resources come to %d characters, but
      a role's inline policies may total 10,240, so AWS would refuse some of them.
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

        default_tags {
          tags = ${ref:platform.tags}
        }
      }

  - name: release.tf
    condition: yaml:release
    template: |
      # deploy.sh applies this first, and so all that the release task needs.
      resource "terraform_data" "release" {
        input = ${ref:release.request}
      }

      output "release" {
        description = "The input of \"aws ecs run-task\" for the release task."
        value       = terraform_data.release.input
      }

  - name: outputs.tf
    condition: local:host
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

      output "deployment" {
        description = "Where the services run, and the task definition of each."
        value       = { region = ${env:AWS_REGION}, cluster = ${ref:platform.cluster_name}, services = ${collect:services} }
      }

      output "task_role_arn" {
        description = "The role that the app's code runs as."
        value       = ${ref:task_role.arn}
      }

      output "log_group" {
        description = "The CloudWatch log group of the app's output."
        value       = ${ref:runtime.log_group}
      }

gitignore: |
  .terraform/
  *.tfstate
  *.tfstate.*
  *.tfplan
  crash.log
