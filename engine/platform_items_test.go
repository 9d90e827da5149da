package engine_test

import (
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfexpand/tfexpand/engine/tofutest"
)

// writeItems generates an app whose items can be planned, by -target, without a foundation.
func writeItems(t *testing.T, dir, resources string) {
	t.Helper()
	for _, f := range expandQuietly(t, fargatePlatform(t), fargateApp(shopWith(resources))).Files() {
		if f.Name != "backend.tf" {
			if err := os.WriteFile(filepath.Join(dir, f.Name), f.Data, 0o666); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func targets(addresses ...string) (flags []string) {
	for _, address := range addresses {
		flags = append(flags, "-target="+address)
	}
	return flags
}

func TestSecretsStayOutOfTheState(t *testing.T) {
	t.Parallel()
	for name, binary := range map[string]func(testing.TB) *tofutest.CLI{"tofu": tofutest.Tofu, "terraform": tofutest.Terraform} {
		t.Run(name, func(t *testing.T) {
			aws, dir := motoAPI{t, tofutest.Moto(t)}, t.TempDir()
			cli := binary(t).WithAWS(aws.endpoint)
			const items = "secrets: [{name: made, description: %[1]s}, {name: old, description: %[1]s, import: /old/key}]"
			apply := append([]string{"apply", "-auto-approve"}, targets("aws_ssm_parameter.secret_made", "aws_ssm_parameter.secret_old")...)
			wantHidden := func(parameter, value string) {
				t.Helper()
				if got := aws.parameter(parameter); got != value {
					t.Errorf("%s is %q, want %q", parameter, got, value)
				}
				if strings.Contains(cli.Run(dir, "state", "pull"), value) {
					t.Errorf("the value of %s is in the state", parameter)
				}
			}

			aws.setParameter("/old/key", "older-than-the-app")
			writeItems(t, dir, fmt.Sprintf(items, "first"))
			cli.Init(dir)
			cli.Run(dir, apply...)
			wantHidden("/old/key", "older-than-the-app")

			aws.setParameter("core-shop-made", "set-by-hand")
			writeItems(t, dir, fmt.Sprintf(items, "second"))
			cli.Run(dir, apply...)
			wantHidden("/old/key", "older-than-the-app")
			wantHidden("core-shop-made", "set-by-hand")
		})
	}
}

func TestExpiryIsSwitchedOff(t *testing.T) {
	t.Parallel()
	aws, dir := motoAPI{t, tofutest.Moto(t)}, t.TempDir()
	tofu := tofutest.Tofu(t).WithAWS(aws.endpoint)
	flags := targets("aws_dynamodb_table.db_events", "aws_dynamodb_table.db_plain")
	apply := append([]string{"apply", "-auto-approve"}, flags...)
	writeItems(t, dir, "databases: [{name: events, ttl_attribute: expires}, {name: plain}]")
	tofu.Init(dir)
	tofu.Run(dir, apply...)

	writeItems(t, dir, "databases: [{name: events}, {name: plain}]")
	if changes, _ := plannedChanges(t, tofu.Run(dir, append(apply, "-json")...)); !slices.Equal(changes, []string{"update aws_dynamodb_table.db_events"}) {
		t.Errorf("the plan has %q", changes)
	}
	// Moto keeps whichever attribute the request named. AWS refuses any but the one in use.
	wantFragments(t, string(aws.post("dynamodb", "DynamoDB_20120810.DescribeTimeToLive", `{"TableName": "core-shop-events"}`)), `"DISABLED"`, `"expires"`)
}

// makeUnusualItems makes one resource of each kind, as unlike the platform's as moto allows.
func makeUnusualItems(aws motoAPI) {
	put := func(query, body string) {
		aws.send(http.MethodPut, "/old-files"+query, "s3", body, http.Header{"Content-Type": {"application/xml"}})
	}
	put("", "<CreateBucketConfiguration><LocationConstraint>eu-central-1</LocationConstraint></CreateBucketConfiguration>")
	put("?tagging", "<Tagging><TagSet><Tag><Key>owner</Key><Value>ops</Value></Tag></TagSet></Tagging>")

	aws.post("sqs", "AmazonSQS.CreateQueue", `{"QueueName": "dead.fifo", "Attributes": {"FifoQueue": "true"}}`)
	aws.post("sqs", "AmazonSQS.CreateQueue", `{"QueueName": "old.fifo", "tags": {"owner": "ops"}, "Attributes": {
		"FifoQueue": "true", "ContentBasedDeduplication": "true", "MessageRetentionPeriod": "1209600", "VisibilityTimeout": "90",
		"DelaySeconds": "5", "MaximumMessageSize": "2048", "ReceiveMessageWaitTimeSeconds": "20", "KmsMasterKeyId": "alias/own",
		"RedrivePolicy": "{\"deadLetterTargetArn\": \"arn:aws:sqs:eu-central-1:123456789012:dead.fifo\", \"maxReceiveCount\": 9}"}}`)

	const capacity = `"ProvisionedThroughput": {"ReadCapacityUnits": 5, "WriteCapacityUnits": 5}`
	aws.post("dynamodb", "DynamoDB_20120810.CreateTable", `{"TableName": "Old.Events", `+capacity+`, "DeletionProtectionEnabled": true,
		"Tags": [{"Key": "owner", "Value": "ops"}], "StreamSpecification": {"StreamEnabled": true, "StreamViewType": "NEW_IMAGE"},
		"KeySchema": [{"AttributeName": "pk", "KeyType": "HASH"}, {"AttributeName": "sk", "KeyType": "RANGE"}],
		"AttributeDefinitions": [{"AttributeName": "pk", "AttributeType": "N"}, {"AttributeName": "sk", "AttributeType": "S"},
			{"AttributeName": "user", "AttributeType": "S"}, {"AttributeName": "day", "AttributeType": "S"}],
		"GlobalSecondaryIndexes": [{"IndexName": "by-user", `+capacity+`, "Projection": {"ProjectionType": "ALL"},
			"KeySchema": [{"AttributeName": "user", "KeyType": "HASH"}]}],
		"LocalSecondaryIndexes": [{"IndexName": "by-day", "Projection": {"ProjectionType": "ALL"},
			"KeySchema": [{"AttributeName": "pk", "KeyType": "HASH"}, {"AttributeName": "day", "KeyType": "RANGE"}]}]}`)
	aws.post("dynamodb", "DynamoDB_20120810.UpdateTimeToLive", `{"TableName": "Old.Events", "TimeToLiveSpecification": {"Enabled": true, "AttributeName": "until"}}`)

	aws.post("ec2", "", "Version=2016-11-15&Action=CreateVpc&CidrBlock=10.0.0.0/16"+
		"&TagSpecification.1.ResourceType=vpc&TagSpecification.1.Tag.1.Key=Name&TagSpecification.1.Tag.1.Value=acme")
	aws.post("rds", "", "Version=2014-10-31&Action=CreateDBInstance&DBInstanceIdentifier=old-main&Engine=postgres&EngineVersion=14.12"+
		"&DBInstanceClass=db.r6g.large&AllocatedStorage=10&MaxAllocatedStorage=500&StorageType=gp2&MultiAZ=true&BackupRetentionPeriod=35"+
		"&DeletionProtection=true&Port=6543&PubliclyAccessible=true&EnableIAMDatabaseAuthentication=true&AutoMinorVersionUpgrade=true"+
		"&EnableCloudwatchLogsExports.member.1=postgresql&DBName=legacy&MasterUsername=admin&MasterUserPassword=made-up-here"+
		"&Tags.Tag.1.Key=owner&Tags.Tag.1.Value=ops")

	aws.post("ssm", "AmazonSSM.PutParameter", `{"Name": "/old/key", "Value": "abc", "Type": "String", "Description": "Old",
		"AllowedPattern": "^[a-z]+$", "Tags": [{"Key": "owner", "Value": "ops"}]}`)
}

func TestAdoptedItemsKeepWhatTheyHave(t *testing.T) {
	t.Parallel()
	aws, dir := motoAPI{t, tofutest.Moto(t)}, t.TempDir()
	tofu := tofutest.Tofu(t).WithAWS(aws.endpoint)
	makeUnusualItems(aws)
	writeItems(t, dir, `
  buckets: [{name: a, import: old-files, versioning: true, take_over: []}]
  queues: [{name: a, import: "`+queueURL+`old.fifo", retention_seconds: 1209600, visibility_timeout: 90, take_over: []}]
  secrets: [{name: a, import: /old/key}]
  databases:
    - {name: a, import: Old.Events, hash_key: pk, range_key: sk, deletion_protection: true}
    - {name: b, engine: postgres, import: old-main, engine_version: 14.12, instance_class: db.r6g.large, allocated_storage: 10,
       backup_retention_period: 35, multi_az: true, deletion_protection: true}`)
	tofu.Init(dir)
	adopted := []string{"aws_s3_bucket.bucket_a", "aws_sqs_queue.queue_a", "aws_ssm_parameter.secret_a", "aws_dynamodb_table.db_a", "aws_db_instance.rds_b"}
	// These only tell the provider how to update or destroy, and AWS does not store them.
	providersOwn := []string{"overwrite", "allow_major_version_upgrade", "apply_immediately", "final_snapshot_identifier", "skip_final_snapshot"}

	changes := slices.DeleteFunc(tofu.Plan(dir, targets(adopted...)...).ResourceChanges,
		func(rc *tfjson.ResourceChange) bool { return !slices.Contains(adopted, rc.Address) })
	if len(changes) != len(adopted) {
		t.Fatalf("the plan has %d resources, want %d", len(changes), len(adopted))
	}
	for _, rc := range changes {
		if rc.Change.Importing == nil || !rc.Change.Actions.NoOp() && !rc.Change.Actions.Update() {
			t.Errorf("%s is not adopted as it is: %v", rc.Address, rc.Change.Actions)
			continue
		}
		after := rc.Change.After.(map[string]any)
		for name, before := range rc.Change.Before.(map[string]any) {
			if tags, ok := before.(map[string]any); name == "tags_all" {
				// It gains the app's tags, and keeps its own.
				want := map[string]any{"app": "shop", "team": "core"}
				if ok {
					maps.Copy(want, tags)
				}
				before = want
			}
			if !reflect.DeepEqual(before, after[name]) && !slices.Contains(providersOwn, name) {
				t.Errorf("%s.%s changes from %v to %v", rc.Address, name, before, after[name])
			}
		}
	}
}
