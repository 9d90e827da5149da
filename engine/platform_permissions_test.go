package engine_test

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tfexpand/tfexpand/configs/lists"
)

// call is one request to AWS, with the keys that conditions may test.
type call struct {
	action, resource string
	context          map[string]string
}

// texts is a string in a policy, or a list of them.
type texts []string

func (t *texts) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return json.Unmarshal(data, (*[]string)(t))
}

func (t texts) match(text string) bool {
	return slices.ContainsFunc(t, func(pattern string) bool {
		return regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$").MatchString(text)
	})
}

type statement struct {
	Effect           string
	Action, Resource texts
	Principal        struct{ Service texts }
	Condition        map[string]map[string]texts
}

// applies knows only conditions that ask for equality, which are all that the platform has.
func (s statement) applies(c call) bool {
	for _, tests := range s.Condition {
		for key, values := range tests {
			if !values.match(c.context[key]) {
				return false
			}
		}
	}
	return s.Action.match(c.action) && s.Resource.match(c.resource)
}

func allows(statements []statement, c call) bool {
	effects := lists.Map(lists.Filter(statements, func(s statement) bool { return s.applies(c) }), func(s statement) string { return s.Effect })
	return slices.Contains(effects, "Allow") && !slices.Contains(effects, "Deny")
}

// role has the statements that decide what it may do, and who may assume it.
type role struct{ own, boundary, trust []statement }

func (r role) allows(c call) bool { return allows(r.own, c) && allows(r.boundary, c) }

func rolesIn(a applied) map[string]role {
	statements := func(policy string) []statement {
		var document struct{ Statement []statement }
		a.decode(policy, &document)
		return document.Statement
	}
	type policy struct{ Arn, Role, Policy string }
	roles, boundary := map[string]role{}, allOf[policy](a, "aws_iam_policy")["boundary"]
	for _, r := range allOf[struct {
		Arn, Name string
		Boundary  string `json:"permissions_boundary"`
		Trust     string `json:"assume_role_policy"`
	}](a, "aws_iam_role") {
		found := role{trust: statements(r.Trust)}
		if r.Boundary == boundary.Arn {
			found.boundary = statements(boundary.Policy)
		}
		for _, p := range allOf[policy](a, "aws_iam_role_policy") {
			if p.Role == r.Name {
				found.own = append(found.own, statements(p.Policy)...)
			}
		}
		roles[r.Arn] = found
	}
	return roles
}

// checkPermissions works out from the resources what each role must do, and from the policies whether it may.
func checkPermissions(a applied) {
	roles := rolesIn(a)
	needs := func(service, arn, resource string, context map[string]string, actions ...string) {
		a.Helper()
		if !slices.ContainsFunc(roles[arn].trust, func(s statement) bool { return s.Principal.Service.match(service + ".amazonaws.com") }) {
			a.Errorf("%s may not assume %s", service, arn)
		}
		for _, action := range actions {
			if !roles[arn].allows(call{action, resource, context}) {
				a.Errorf("%s may not call %s on %s", arn, action, resource)
			}
		}
	}
	type named struct{ Arn string }
	arns := func(resourceType string) []string {
		return lists.Map(slices.Collect(maps.Values(allOf[named](a, resourceType))), func(r named) string { return r.Arn })
	}
	tasks := map[string]taskDefinition{}
	for _, task := range allOf[taskDefinition](a, "aws_ecs_task_definition") {
		tasks[task.Arn] = task
		starts := func(resource string, actions ...string) {
			needs("ecs-tasks", task.Execution, resource, nil, actions...)
		}
		c := a.containerOf(task)
		starts("*", "ecr:GetAuthorizationToken")
		starts(arns("aws_ecr_repository")[0], "ecr:BatchCheckLayerAvailability", "ecr:BatchGetImage", "ecr:GetDownloadUrlForLayer")
		starts("arn:aws:logs:eu-central-1:123456789012:log-group:"+c.LogConfiguration.Options["awslogs-group"]+":log-stream:a/app/1", "logs:CreateLogStream", "logs:PutLogEvents")
		for _, secret := range c.Secrets {
			starts(secret.ValueFrom, "ssm:GetParameters")
		}
		bucket := allOf[named](a, "aws_s3_bucket")["bucket_uploads"].Arn
		for actions, resources := range map[string][]string{
			"sqs:SendMessage sqs:ReceiveMessage sqs:DeleteMessage sqs:ChangeMessageVisibility sqs:GetQueueAttributes": arns("aws_sqs_queue"),
			"dynamodb:GetItem dynamodb:PutItem dynamodb:UpdateItem dynamodb:DeleteItem dynamodb:Query":                arns("aws_dynamodb_table"),
			"dynamodb:Query dynamodb:Scan": {arns("aws_dynamodb_table")[0] + "/index/by-user"},
			"s3:ListBucket":                {bucket},
			"s3:GetObject s3:PutObject s3:DeleteObject s3:AbortMultipartUpload": {bucket + "/key"},
			"ssm:GetParameter": {allOf[named](a, "aws_ssm_parameter")["secret_key"].Arn},
		} {
			for _, resource := range resources {
				needs("ecs-tasks", task.TaskRole, resource, nil, strings.Fields(actions)...)
			}
		}
		if state := allOf[named](a, "aws_s3_bucket")["state"].Arn + "/key"; allows(roles[task.TaskRole].boundary, call{action: "s3:GetObject", resource: state}) {
			a.Errorf("the boundary lets %s read the state", task.TaskRole)
		}
	}
	for _, job := range allOf[schedule](a, "aws_scheduler_schedule") {
		target := job.Target[0]
		task := tasks[target.Parameters[0].Definition]
		context := map[string]string{"ecs:cluster": target.Arn, "ecs:CreateAction": "RunTask", "iam:PassedToService": "ecs-tasks.amazonaws.com"}
		needs("scheduler", target.Role, task.Arn, context, "ecs:RunTask")
		needs("scheduler", target.Role, strings.Replace(target.Arn, ":cluster/", ":task/", 1)+"/1", context, "ecs:TagResource")
		needs("scheduler", target.Role, task.TaskRole, context, "iam:PassRole")
		needs("scheduler", target.Role, task.Execution, context, "iam:PassRole")
		if service := allOf[taskDefinition](a, "aws_ecs_task_definition")["main"].Arn; roles[target.Role].allows(call{"ecs:RunTask", service, context}) {
			a.Errorf("the scheduler may run %s, which is no job", service)
		}
	}
	for _, target := range allOf[struct {
		Arn  string
		Role string `json:"role_arn"`
	}](a, "aws_cloudwatch_event_target") {
		if needs("events", target.Role, target.Arn, nil, "sns:Publish"); !slices.Contains(arns("aws_sns_topic"), target.Arn) {
			a.Errorf("a failed job is reported to %s, which the foundation does not have", target.Arn)
		}
	}
}
