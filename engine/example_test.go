package engine_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/tfexpand/tfexpand/engine"
)

// A platform and an app, expanded without touching the disk.
func Example() {
	platform, diags := engine.LoadPlatform(engine.PlatformSource{
		Registry: []byte(`
version: 1
entries:
  - id: queue
    module_path: queue
    output_file: queues.tf
    cardinality: collection
    yaml_list: queues
    vars:
      name: expr:${yaml:name}-${item:name}
`),
		FS: fstest.MapFS{"queue/main.tf": {Data: []byte(`
variable "name" {
  type = string
}

resource "aws_sqs_queue" "this" {
  name = lower(var.name)
}
`)}},
	})
	if diags.HasErrors() {
		log.Fatal(diags)
	}

	expansion, diags := platform.Expand(context.Background(), engine.App{Source: []byte(`
name: Shop
queues:
  - name: orders
  - name: mail
`)})
	if diags.HasErrors() {
		log.Fatal(diags)
	}
	for _, file := range expansion.Files() {
		if file.Name == "queues.tf" {
			fmt.Printf("%s", file.Data)
		}
	}
	// Output:
	// # GENERATED FROM app.yaml — do not edit, changes will be overwritten
	//
	// resource "aws_sqs_queue" "queue_orders" {
	//   name = "shop-orders"
	// }
	//
	// resource "aws_sqs_queue" "queue_mail" {
	//   name = "shop-mail"
	// }
}
