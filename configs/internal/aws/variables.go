package aws

import "github.com/tfexpand/tfexpand/configs/lists"

// Variable is an environment variable that each environment in app.yaml can set for itself.
type Variable struct {
	Name string
	// Field sets the variable in an environment, and Noun is what documentation calls it.
	Field, Noun string
	// Default, unless empty, is the fallback of a binding that has none of its own.
	Default string
	// Example, unless empty, is shown when the variable is missing.
	Example string
}

// The variables.
var (
	Account   = Variable{Name: "AWS_ACCOUNT_ID", Field: "account_id", Noun: "account", Example: "123456789012"}
	Region    = Variable{Name: "AWS_REGION", Field: "region", Noun: "region", Default: "eu-central-1"}
	Variables = []Variable{Account, Region}
)

// Lookup returns the variable of a name, or the zero Variable.
func Lookup(name string) Variable {
	return lists.Find(Variables, func(v Variable) bool { return v.Name == name })
}
