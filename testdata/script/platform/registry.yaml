version: 1

constants:
  project: acme

entries:
  - id: server
    module_path: modules/server
    output_file: server.tf
    vars:
      name: hcl:join("-", compact([${constant:project}, ${yaml:name}, ${env:APP_ENVIRONMENT|default:null}]))
      port: yaml:port|default:8000
      token: yaml:token|default:none
      environment: collect:env_vars
    unique:
      port: yaml:port|default:null

  - id: store
    module_path: modules/store
    output_file: stores.tf
    cardinality: collection
    yaml_list: stores
    holds_data: true
    vars:
      name: item:name
      size: item:size|default:1
    exports:
      env_var: {output: id, target: environment}

files:
  - name: backend.tf
    template: |
      terraform {
        backend "local" {
          path = "${yaml:name}.tfstate"
        }
      }
