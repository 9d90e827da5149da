terraform {
  required_providers {
    aws    = { source = "hashicorp/aws", version = "~> 6.0" }
    random = { source = "hashicorp/random", version = "~> 3.6" }
  }
}

locals {
  adopted   = var.import_id != null
  own_name  = lower(replace("${var.prefix}-${var.cloud_name}", "_", "-"))
  name      = local.adopted ? regex("[^:]*$", var.import_id) : local.own_name
  parameter = "${local.name}-password"
  port      = concat(data.aws_db_instance.adopted[*].port, [5432])[0]

  # RDS wants room for the storage to grow by a tenth, and its smallest classes stop at 6 TiB.
  default_max_storage = local.adopted ? data.aws_db_instance.adopted[0].max_allocated_storage : var.allocated_storage > 5000 ? 0 : min(max(1000, 2 * var.allocated_storage), 6000)

  # An instance that was made elsewhere often has groups of its own name already.
  group_name = local.name == local.own_name ? local.name : "${local.name}-adopted"
}

# An adopted instance keeps its own settings: they are read from here, or are left null.
data "aws_db_instance" "adopted" {
  count = local.adopted ? 1 : 0

  db_instance_identifier = local.name
}

resource "aws_db_subnet_group" "this" {
  name       = local.group_name
  subnet_ids = var.subnet_ids

  # A group in use cannot be replaced.
  lifecycle {
    ignore_changes = [name]
  }
}

resource "aws_security_group" "this" {
  name        = local.group_name
  description = "PostgreSQL"
  vpc_id      = var.vpc_id

  lifecycle {
    ignore_changes = [name]
  }
}

resource "aws_security_group_rule" "this" {
  description              = "PostgreSQL from the tasks"
  type                     = "ingress"
  protocol                 = "tcp"
  from_port                = local.port
  to_port                  = local.port
  security_group_id        = aws_security_group.this.id
  source_security_group_id = var.client_security_group_id

  # A rule from the group that all apps share stays, as running tasks may be in no other.
  lifecycle {
    create_before_destroy = true
    ignore_changes        = [source_security_group_id]
  }
}

check "private" {
  assert {
    condition     = aws_security_group_rule.this.source_security_group_id == var.client_security_group_id
    error_message = "Every app can still connect to ${local.name}. Once this app's deployment has finished, apply with -replace for the database's aws_security_group_rule."
  }
}

resource "random_password" "this" {
  length  = 40
  special = false
}

resource "aws_ssm_parameter" "password" {
  name        = local.parameter
  description = "Master password of ${local.name}"
  type        = "SecureString"
  value       = one([for generated in [random_password.this.result] : generated if !local.adopted])

  # An adopted instance keeps its password, which is put here as a secret's value is.
  value_wo         = local.adopted ? "unset" : null
  value_wo_version = local.adopted ? 1 : null
  overwrite        = local.adopted ? false : null

  lifecycle {
    ignore_changes = [value_wo_version]
  }
}

resource "aws_ssm_parameter" "url" {
  count = var.url_env == null ? 0 : 1

  name        = "${local.name}-url"
  description = "URL of ${local.name}"
  type        = "SecureString"
  value       = "postgresql://app:${random_password.this.result}@${aws_db_instance.this.endpoint}/app?sslmode=require"
}

# A final snapshot outlives its instance, so the next instance of this name needs another name for its own.
resource "random_id" "snapshot" {
  count = var.disposable ? 0 : 1

  byte_length = 4
  keepers     = { instance = local.name }
}

module "kept_tags" {
  source = "../kept_tags"

  arn = local.adopted ? "arn:aws:rds:${var.region}:${var.account_id}:db:${local.name}" : null
}

resource "aws_db_instance" "this" {
  identifier     = local.name
  engine         = "postgres"
  engine_version = var.engine_version
  instance_class = var.instance_class
  multi_az       = var.multi_az
  tags           = module.kept_tags.tags

  allow_major_version_upgrade = true
  auto_minor_version_upgrade  = concat(data.aws_db_instance.adopted[*].auto_minor_version_upgrade, [!strcontains(var.engine_version, ".")])[0]

  allocated_storage     = var.allocated_storage
  max_allocated_storage = coalesce(var.max_storage, local.default_max_storage)
  storage_type          = local.adopted ? null : "gp3"
  storage_encrypted     = true

  db_name  = "app"
  username = "app"
  password = one([for generated in [random_password.this.result] : generated if !local.adopted])

  port                   = local.port
  publicly_accessible    = concat(data.aws_db_instance.adopted[*].publicly_accessible, [false])[0]
  db_subnet_group_name   = one([for name in [aws_db_subnet_group.this.name] : name if !local.adopted])
  vpc_security_group_ids = local.adopted ? null : [aws_security_group.this.id]

  backup_retention_period   = var.backup_retention_period
  copy_tags_to_snapshot     = true
  deletion_protection       = var.deletion_protection && !var.disposable
  final_snapshot_identifier = one([for suffix in random_id.snapshot : "${local.name}-final-${suffix.hex}"])
  skip_final_snapshot       = var.disposable ? true : null

  # An instance keeps what app.yaml has no field for.
  lifecycle {
    ignore_changes = [
      copy_tags_to_snapshot, customer_owned_ip_enabled, db_name, dedicated_log_volume,
      domain, domain_auth_secret_arn, domain_dns_ips, domain_iam_role_name, domain_ou,
      enabled_cloudwatch_logs_exports, iam_database_authentication_enabled,
      monitoring_interval, performance_insights_enabled, replicate_source_db, storage_encrypted, username,
    ]
  }
}
