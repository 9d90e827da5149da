terraform {
  required_providers {
    aws    = { source = "hashicorp/aws", version = "~> 6.0" }
    random = { source = "hashicorp/random", version = "~> 3.6" }
  }
}

locals {
  name      = lower(replace("${var.prefix}-${var.name}", "_", "-"))
  parameter = "${local.name}-password"
  port      = 5432
}

resource "aws_db_subnet_group" "this" {
  name       = local.name
  subnet_ids = var.subnet_ids
}

resource "aws_security_group" "this" {
  name        = local.name
  description = "PostgreSQL"
  vpc_id      = var.vpc_id
}

resource "aws_security_group_rule" "this" {
  description              = "PostgreSQL from the tasks"
  type                     = "ingress"
  protocol                 = "tcp"
  from_port                = local.port
  to_port                  = local.port
  security_group_id        = aws_security_group.this.id
  source_security_group_id = var.task_security_group_id
}

resource "random_password" "this" {
  length  = 40
  special = false
}

resource "aws_ssm_parameter" "password" {
  name        = local.parameter
  description = "Master password of ${local.name}"
  type        = "SecureString"
  value       = random_password.this.result
}

resource "aws_db_instance" "this" {
  identifier     = local.name
  engine         = "postgres"
  engine_version = var.engine_version
  instance_class = var.instance_class
  multi_az       = var.multi_az

  allow_major_version_upgrade = true
  auto_minor_version_upgrade  = !strcontains(var.engine_version, ".")

  allocated_storage = var.allocated_storage
  storage_type      = "gp3"
  storage_encrypted = true

  db_name  = "app"
  username = "app"
  password = random_password.this.result

  port                   = local.port
  publicly_accessible    = false
  db_subnet_group_name   = aws_db_subnet_group.this.name
  vpc_security_group_ids = [aws_security_group.this.id]

  backup_retention_period   = var.backup_retention_period
  copy_tags_to_snapshot     = true
  deletion_protection       = var.deletion_protection
  final_snapshot_identifier = "${local.name}-final"

  # An imported database keeps its own, as changing either would replace it.
  lifecycle {
    ignore_changes = [db_name, username]
  }
}
