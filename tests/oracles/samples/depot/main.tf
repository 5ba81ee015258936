variable "release" { default = "1.0" }
variable "pause" { default = 0 }
variable "broken" { default = false }

locals {
  queues = toset(["billing", "email", "export", "import", "labels", "search", "stock", "webhooks"])
}

resource "terraform_data" "queue" {
  for_each = local.queues
  input    = { name = each.key, release = contains(["email", "stock"], each.key) ? var.release : "1.0" }
}

resource "terraform_data" "schema" {
  triggers_replace = var.release
  provisioner "local-exec" {
    command = "sleep ${var.pause}; echo migrated"
  }
}

resource "terraform_data" "worker" {
  count = 4
  input = terraform_data.schema.id
  lifecycle {
    precondition {
      condition     = !var.broken
      error_message = "Workers cannot start while the depot is marked as broken."
    }
  }
}

output "queues" { value = length(local.queues) }
