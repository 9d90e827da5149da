terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 6.0" }
  }
}

locals {
  family = join("-", compact([var.runtime.name, var.name]))

  # A volume would belong to root. Anyone may write in a tmpfs of this mode.
  tmpfs = [for path in var.runtime.writable : {
    containerPath = path
    size          = floor(var.memory / 2)
    mountOptions  = concat(["exec", "mode=1777"], formatlist("uid=%s", flatten(regexall("^([0-9]+)(?::|$)", var.runtime.user))))
  }]

  # The memory sizes that Fargate offers for each CPU size.
  fargate = {
    256   = [512, 1024, 2048]
    512   = range(1024, 4097, 1024)
    1024  = range(2048, 8193, 1024)
    2048  = range(4096, 16385, 1024)
    4096  = range(8192, 30721, 1024)
    8192  = range(16384, 61441, 4096)
    16384 = range(32768, 122881, 8192)
  }
}

resource "aws_ecs_task_definition" "this" {
  family                   = local.family
  requires_compatibilities = ["FARGATE"]
  network_mode             = "awsvpc"
  cpu                      = var.cpu
  memory                   = var.memory
  task_role_arn            = var.runtime.task_role_arn
  execution_role_arn       = var.runtime.execution_role_arn

  # A service cannot be set back to a revision that is inactive.
  skip_destroy = var.keep_revisions ? true : null

  runtime_platform {
    operating_system_family = "LINUX"
    cpu_architecture        = var.runtime.architecture
  }

  container_definitions = jsonencode([merge(
    {
      name                   = "app"
      image                  = var.runtime.image
      essential              = true
      user                   = var.runtime.user
      readonlyRootFilesystem = var.runtime.read_only
      portMappings           = [for port in var.port[*] : { containerPort = port, protocol = "tcp" }]
      environment            = [for name, value in merge(var.runtime.environment, var.environment) : { name = name, value = value }]
      secrets                = [for name, arn in var.runtime.secrets : { name = name, valueFrom = arn }]
      logConfiguration = {
        logDriver = "awslogs"
        options = {
          awslogs-group         = var.runtime.log_group
          awslogs-region        = var.runtime.region
          awslogs-stream-prefix = coalesce(var.name, "ecs")
        }
      }
    },
    var.command == null ? {} : { command = var.command },
    length(local.tmpfs) == 0 ? {} : { linuxParameters = { tmpfs = local.tmpfs } },
  )])
}
