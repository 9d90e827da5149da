# Which Terraform module serves which part of app.yaml. Fill in the three places
# marked TODO, add modules with "tfexpand registry add", and run "tfexpand test".
version: 1

# TODO: What differs between environments, such as the region. Each gets its
# values in the tfexpand.yaml at the top of the apps' repository:
#
#   version: 1
#   environments:
#     staging: {set: {region: north}}
#     prod: {set: {region: south}}
constants:
  region: north

locals:
  environment: env:APP_ENVIRONMENT|default:base
  # Start the name of each cloud resource with this, so that no two environments share one.
  prefix: expr:${yaml:name}-${local:environment}

entries: []

files:
  # TODO: A backend that your CI and your team share. Each app needs a state for each environment.
  - name: backend.tf
    template: |
      terraform {
        backend "local" {
          path = "${local:prefix}.tfstate"
        }
      }

  # TODO: Your cloud's provider. The modules' own requirements are added to these.
  # - name: providers.tf
  #   template: |
  #     terraform {
  #       required_providers {
  #         NAME = { source = "NAMESPACE/NAME", version = "~> 1.0" }
  #       }
  #     }
  #
  #     provider "NAME" {
  #       region = ${constant:region}
  #     }

  - name: outputs.tf
    template: |
      output "deployment" {
        value = { name = ${local:prefix}, region = ${constant:region} }
      }

fields:
  name:
    description: The app's name, which starts the names of its resources.
    pattern: ^[a-z][a-z0-9-]*$

gitignore: |
  .terraform/
  *.tfstate
  *.tfstate.*
