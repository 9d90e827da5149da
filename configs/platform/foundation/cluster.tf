resource "aws_ecs_cluster" "this" {
  name = var.project
}

resource "aws_security_group" "tasks" {
  name        = "${var.project}-tasks"
  description = "The tasks of every app"
  vpc_id      = aws_vpc.this.id

  ingress {
    description     = "From the load balancer, to whichever port an app chose"
    protocol        = "tcp"
    from_port       = 1
    to_port         = 65535
    security_groups = [aws_security_group.load_balancer.id]
  }

  egress {
    description = "To AWS, databases and the internet"
    protocol    = "-1"
    from_port   = 0
    to_port     = 0
    cidr_blocks = ["0.0.0.0/0"]
  }
}

# CloudWatch cannot publish to a topic that is encrypted with AWS's own key.
resource "aws_sns_topic" "alerts" {
  name = "${var.project}-alerts"
}
