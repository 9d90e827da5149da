package configs

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/syntax"
	"github.com/tfexpand/tfexpand/configs/tffile"
)

// Variable is a variable block.
type Variable struct {
	Name        string
	Description string
	// Constraint is the type with its optional attributes, and Defaults holds
	// their defaults, if any. Without a type it is cty.DynamicPseudoType.
	Constraint cty.Type
	Defaults   *typeexpr.Defaults
	// Default is converted already. It means nothing if Required is set.
	Default     cty.Value
	Required    bool
	Nullable    bool
	Sensitive   bool
	Ephemeral   bool
	Validations []*Condition
	// Block is the whole declaration, in native syntax even if read from JSON.
	Block *Item
}

var variableSchema = &schema{
	name: "variable", labels: []string{"name"},
	args:   args{typeForm: {"type"}, literalForm: {"default", "description", "nullable", "sensitive", "ephemeral", "deprecated", "const"}},
	blocks: []*schema{conditionSchema("validation")},
}

func decodeVariable(d *diag.List, block *Item) *Variable {
	v := &Variable{
		Name:        block.Labels[0],
		Description: decodeString(d, block.argument("description")),
		Constraint:  cty.DynamicPseudoType,
		Required:    block.argument("default") == nil,
		Nullable:    decodeBool(d, block.argument("nullable"), true),
		Sensitive:   decodeBool(d, block.argument("sensitive"), false),
		Ephemeral:   decodeBool(d, block.argument("ephemeral"), false),
		Validations: conditions(block, "validation"),
		Block:       block,
	}
	checkName(d, v.Name, block.Range)
	if _, listed := callSchema.arg(v.Name); listed || callSchema.block(v.Name) != nil {
		d.Fail(block.Range, "Reserved variable name", "In a module block %q has a meaning of its own, so no variable can have that name. Choose another.", v.Name)
	}
	for _, c := range v.Validations {
		if !slices.ContainsFunc(c.Test.Variables(), v.isNamedBy) {
			d.Fail(c.Test.Range(), "Validation ignores its variable", "Terraform accepts a validation only if its condition uses the variable. Use var.%s in it, or move it to a variable that it does use.", v.Name)
		}
	}
	if arg := block.argument("type"); arg != nil {
		decodeType(d, v, arg.Expr)
	}
	if !v.Required {
		expr := block.argument("default").Expr
		value, diags := v.Evaluate(expr)
		if d.Add(diags...) && value.IsNull() && !v.Nullable {
			d.Fail(expr.Range(), "Invalid default value", "The variable %q has nullable = false, so its default cannot be null. Give another default, or none.", v.Name)
		}
		v.Default = value
	}
	return v
}

func (v *Variable) isNamedBy(t hcl.Traversal) bool {
	if t.RootName() != "var" || len(t) < 2 {
		return false
	}
	attr, ok := t[1].(hcl.TraverseAttr)
	return ok && attr.Name == v.Name
}

func decodeType(d *diag.List, v *Variable, expr hclsyntax.Expression) {
	switch hcl.ExprAsKeyword(expr) {
	case "list":
		v.Constraint = cty.List(cty.DynamicPseudoType)
	case "map":
		v.Constraint = cty.Map(cty.DynamicPseudoType)
	default:
		if _, quoted := syntax.Text(expr); quoted {
			d.Fail(expr.Range(), "Quoted type", "A type is written without quotes, as in string or list(string). Remove them.")
		} else if constraint, defaults, diags := typeexpr.TypeConstraintWithDefaults(expr); d.Add(diags...) {
			v.Constraint, v.Defaults = constraint, defaults
		}
	}
}

// Evaluate returns the converted value of a constant expression: a default, or
// a setting in a variable file.
func (v *Variable) Evaluate(expr hclsyntax.Expression) (cty.Value, hcl.Diagnostics) {
	var d diag.List
	value, diags := expr.Value(nil)
	if d.Add(diags...) {
		if v.Defaults != nil && !value.IsNull() {
			value = v.Defaults.Apply(value)
		}
		var err error
		if value, err = convert.Convert(value, v.Constraint); err == nil {
			err = cty.Walk(value, checkMagnitude)
		}
		if err != nil {
			d.Fail(expr.Range(), "Invalid value for variable", "The variable %q has the type %s, and this value does not fit it: %s.", v.Name, typeexpr.TypeString(v.Constraint), err)
		}
	}
	if v.Sensitive || v.Ephemeral {
		diag.HideSource(d.Diagnostics()...)
	}
	if d.Failed() {
		return cty.DynamicVal, d.Diagnostics()
	}
	return value, d.Diagnostics()
}

// checkMagnitude catches the numbers that come from strings, which the limit
// on literals does not see.
func checkMagnitude(_ cty.Path, value cty.Value) (bool, error) {
	const maxBits = 8 * syntax.MaxDigits // above any literal, with its digits and exponent at the limit
	if value.Type() == cty.Number && value.IsKnown() && !value.IsNull() {
		if bits := value.AsBigFloat().MantExp(nil); max(bits, -bits) > maxBits {
			return false, errors.New("a number in it is too large")
		}
	}
	return true, nil
}

// Parse reads a value given on the command line. As in Terraform, the text is
// a string if the type is primitive or not declared, and otherwise an expression.
func (v *Variable) Parse(text string) (cty.Value, hcl.Diagnostics) {
	var expr hclsyntax.Expression = &hclsyntax.LiteralValueExpr{Val: cty.StringVal(text)}
	var diags hcl.Diagnostics
	if v.Block.argument("type") != nil && !v.Constraint.IsPrimitiveType() {
		expr, diags = syntax.Expression([]byte(text), "", hcl.InitialPos)
	}
	value := cty.DynamicVal
	if !diags.HasErrors() {
		value, diags = v.Evaluate(expr)
	}
	for _, problem := range diags {
		problem.Subject, problem.Context = nil, nil
		problem.Detail = fmt.Sprintf("In the value given for %q on the command line: %s", v.Name, problem.Detail)
	}
	return value, diags
}

// Values parses a variable file, in JSON if its name ends so, into arguments.
// Their ranges index Sources()[name].
func (l *Loader) Values(name string, src []byte) ([]*Item, hcl.Diagnostics) {
	var d diag.List
	if len(src) > maxFileSize {
		return nil, diag.Failure("Cannot read file", "%s is larger than the limit of %d MiB. Split it into several files.", name, maxFileSize>>20)
	}
	src = tffile.TrimBOM(src)
	l.AddSource(name, src)
	file := &Item{Name: "variable file"}
	if tffile.IsJSON(name) {
		if root, diags := syntax.JSON(src, name); d.Add(diags...) {
			reader := jsonReader{&d}
			for _, object := range reader.objects(root) {
				file.Body = append(file.Body, reader.body(object, &schema{others: anyArgument, form: literalForm})...)
			}
		}
	} else if body, diags := syntax.Config(src, name, hcl.InitialPos); d.Add(diags...) {
		file.Body = Items(src, body)
		schemaChecker{&d}.check(file, &schema{others: anyArgument}, false)
	}
	diag.HideSource(d.Diagnostics()...) // which of the lines are sensitive is not known yet
	return file.Body, d.Diagnostics()
}

// Choices returns the values that a validation such as contains(["a", "b"], var.x) lists, or nil. The validation may also let null pass.
func (v *Variable) Choices() []string {
	for _, c := range v.Validations {
		if choices := v.choicesIn(c.Test); choices != nil && (v.Constraint.IsPrimitiveType() || v.Constraint == cty.DynamicPseudoType) {
			return choices
		}
	}
	return nil
}

func (v *Variable) choicesIn(test hclsyntax.Expression) []string {
	isVariable := func(expr hclsyntax.Expression) bool {
		t, _ := hcl.AbsTraversalForExpr(expr)
		return len(t) == 2 && t.RootName() == "var" && addrs.NameAt(t, 1) == v.Name
	}
	comparesWithNull := func(expr hclsyntax.Expression, op *hclsyntax.Operation) bool {
		e, ok := expr.(*hclsyntax.BinaryOpExpr)
		return ok && e.Op == op && isVariable(e.LHS) && hcl.ExprAsKeyword(e.RHS) == "null"
	}
	switch e := test.(type) {
	case *hclsyntax.ParenthesesExpr:
		return v.choicesIn(e.Expression)
	case *hclsyntax.BinaryOpExpr:
		if e.Op == hclsyntax.OpLogicalOr && comparesWithNull(e.LHS, hclsyntax.OpEqual) {
			return v.choicesIn(e.RHS)
		}
	case *hclsyntax.ConditionalExpr:
		if comparesWithNull(e.Condition, hclsyntax.OpEqual) {
			return v.choicesIn(e.FalseResult)
		} else if comparesWithNull(e.Condition, hclsyntax.OpNotEqual) {
			return v.choicesIn(e.TrueResult)
		}
	case *hclsyntax.FunctionCallExpr:
		if e.Name == "contains" && len(e.Args) == 2 && isVariable(e.Args[1]) {
			return constantTexts(e.Args[0])
		}
	}
	return nil
}

// constantTexts is nil unless an expression is a list of literals.
func constantTexts(expr hclsyntax.Expression) (texts []string) {
	given, diags := expr.Value(nil)
	list, err := convert.Convert(given, cty.List(cty.String))
	if diags.HasErrors() || err != nil || list.IsNull() {
		return nil
	}
	for _, member := range list.AsValueSlice() {
		if !member.IsNull() {
			texts = append(texts, member.AsString())
		}
	}
	return texts
}
