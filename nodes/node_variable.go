package nodes

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/nodes/internal/block"
	"github.com/tfexpand/tfexpand/nodes/internal/partial"
	"github.com/tfexpand/tfexpand/nodes/internal/report"
	"github.com/tfexpand/tfexpand/nodes/internal/static"
	"github.com/tfexpand/tfexpand/nodes/internal/syntax"
	"github.com/tfexpand/tfexpand/nodes/internal/upstream"
)

// variable converts, defaults and validates an argument.
type variable struct {
	vertex
	*configs.Variable
	slot     int
	argument *configs.Item
	// refs is what the argument names.
	refs []hcl.Traversal
	// own are the validations that name nothing else. The others are a node of
	// their own, as what they name may come from this variable.
	own, shared []condition
}

// condition is a validation or a precondition.
type condition struct {
	*configs.Condition
	// pure says that its test depends on nothing but inputs, which name variables and locals.
	pure   bool
	inputs []hcl.Traversal
}

func newCondition(c *configs.Condition) condition {
	inputs, pure := static.PureInputs(c.Test)
	return condition{c, pure, inputs}
}

// test evaluates the condition, unless it is known to hold for the same inputs.
func (c condition) test(at *site) partial.Value {
	if !c.pure {
		return at.Eval(c.Test)
	}
	inputs := make([]partial.Value, 0, 4)
	for _, t := range c.inputs {
		declared := at.module.value(t)
		if declared == nil {
			return at.Eval(c.Test)
		}
		inputs = append(inputs, at.values[declared.slot])
	}
	return at.Test(c.Test, inputs, &at.w.passed)
}

// validation checks a variable against other things in its module.
type validation struct {
	vertex
	variable *variable
}

func declareVariable(b *builder, m *module, v *configs.Variable) {
	n := &variable{vertex: vertex{"variable", "var." + v.Name, m, v.Block.Range}, Variable: v}
	n.slot = m.name(m.variables, v.Name, n)
	if m.Call != nil {
		if n.argument = configs.Find(m.Call.Arguments, v.Name); n.argument != nil {
			n.at, n.refs = n.argument.Range, static.References(n.argument.Expr)
		}
	}
	for _, c := range v.Validations {
		if slices.ContainsFunc(static.References(c.Test, c.Message), func(t hcl.Traversal) bool { return t.RootName() != "var" || addrs.NameAt(t, 1) != v.Name }) {
			n.shared = append(n.shared, newCondition(c))
		} else {
			n.own = append(n.own, newCondition(c))
		}
	}
	if b.add(n); len(n.shared) > 0 {
		b.add(&validation{vertex{"validation", "var." + v.Name, m, v.Block.Range}, n})
	}
}

func (n *variable) connect(b *builder) { b.connect(n, n.module.parent, n.refs) }

func (n *variable) upstream(g *upstream.Gatherer, s *scope) upstream.Set {
	if s.isRoot() {
		return upstream.Set{}
	}
	given := s.parent.upstreamOf(g, n.refs)
	if s.module.Entry == nil {
		return given
	}
	value := g.Behind(s.values[n.slot].Deps())
	return upstream.Join(given, upstream.Set{Items: block.Grouped(lists.Union(value.Blocks, value.Items))})
}

func (n *variable) evaluate(w *walk) {
	for _, s := range w.scopes[n.module.id] {
		given, fixed := w.Variables[n.Name]
		switch {
		case !s.isRoot() && n.argument != nil:
			if s.arguments == nil {
				s.arguments = s.caller()
			}
			n.assign(s, s.arguments.Eval(n.argument.Expr))
		case !s.isRoot():
			n.assign(s, partial.Known(n.Default))
		case fixed:
			n.assign(s, partial.Known(given))
		default:
			s.values[n.slot] = n.lateValue()
		}
	}
}

// lateValue is a root variable that stays one.
func (n *variable) lateValue() partial.Value {
	like := cty.UnknownVal(n.Constraint.WithoutOptionalAttributesDeep())
	if !n.Nullable && !n.Constraint.HasDynamicTypes() {
		like = like.RefineNotNull()
	}
	if n.Sensitive {
		return partial.Declared(&syntax.Name{Text: n.name}, like)
	}
	return partial.Late(&syntax.Name{Text: n.name}, like)
}

func (n *variable) assign(s *scope, given partial.Value) {
	w := s.w
	if s.values[n.slot] = report.Broken(); !w.Succeeds(given) {
		return
	}
	v := n.convert(s, given)
	if failure := v.Failure(); failure != nil {
		invalid := diag.Error(n.at, "Invalid value", "The variable %q cannot take this value: %s.", n.Name, failure.Diagnostic.Detail)
		w.AddFailure(&partial.Failure{Deps: failure.Deps, Sensitive: failure.Sensitive || n.Sensitive, Diagnostic: invalid})
		return
	}
	if v.MayDifferInType() && n.Constraint != cty.DynamicPseudoType {
		v = v.After(&partial.Deps{Fact: retypedBy{n}})
	}
	if n.Sensitive {
		v = v.Sensitive()
	}
	v = s.bind(v, "variable", n.Name, n.Block.Range)
	s.values[n.slot] = v
	if len(n.own)+len(n.shared) == 0 && (n.Nullable || !n.Required) {
		return
	}
	rules := &block.Rules{}
	if !n.Nullable && n.Required && v.MayBeNull() {
		rules.Late = append(rules.Late, lateCondition(s, v.IsNotNull(), partial.Known(cty.StringVal("The variable "+n.Name+" must not be null.")), n.Name, n.at))
	}
	if !n.check(s, n.own, rules) {
		s.values[n.slot] = report.Broken()
	} else if len(rules.Late) > 0 || len(n.shared) > 0 {
		s.values[n.slot] = v.After(&partial.Deps{Fact: rules})
		if s.rules == nil {
			s.rules = map[*variable]*block.Rules{}
		}
		s.rules[n] = rules
	}
}

func (n *variable) convert(s *scope, v partial.Value) partial.Value {
	if !v.IsKnown() && !n.Constraint.IsPrimitiveType() && n.Constraint != cty.DynamicPseudoType || !n.Nullable && v.MayBeNull() {
		// A conversion may name its input several times.
		v = s.bind(v, "", n.Name+"_given", n.at)
	}
	switch {
	case n.Nullable:
	case !n.Required:
		return partial.OrDefault(v, n.Default, n.Constraint, n.Defaults)
	case v.Certain().IsNull():
		return partial.Fail(diag.Error(diag.Nowhere, "", "it must not be null")).Blaming(v)
	}
	return partial.Convert(v, n.Constraint, n.Defaults)
}

func (n *variable) check(s *scope, conditions []condition, late *block.Rules) bool {
	return checkConditions(s.site(), conditions, n.Name, report.Complaint{Summary: "Invalid value", At: n.at, About: s.values[n.slot]}, late)
}

func (n *validation) connect(b *builder) {
	b.dag.Connect(n.variable, n, "")
	b.imply(n, n.variable)
	for _, c := range n.variable.shared {
		b.connect(n, n.module, static.References(c.Test, c.Message))
	}
}

func (n *validation) evaluate(w *walk) {
	for _, s := range w.scopes[n.module.id] {
		if rules := s.rules[n.variable]; rules != nil {
			n.variable.check(s, n.variable.shared, rules)
		}
	}
}

// checkConditions reports the conditions on a variable or an output that are not met, and adds those that only Terraform can decide to late.
func checkConditions(at *site, conditions []condition, name string, how report.Complaint, late *block.Rules) (ok bool) {
	ok = true
	for _, c := range conditions {
		test := c.test(at)
		switch holds, decided := test.Truth(); {
		case !at.w.Succeeds(test):
			ok = false
		case !decided && !test.IsKnown():
			late.Late = append(late.Late, lateCondition(at.scope, test, at.Eval(c.Message), name, c.Range))
		case !holds:
			ok = false
			at.w.AddUnmet(&at.Evaluator, c.Condition, test, how)
		}
	}
	return ok
}

func lateCondition(s *scope, test, message partial.Value, name string, at hcl.Range) *block.Condition {
	if message.Failure() != nil {
		message = partial.Known(cty.StringVal("The value of " + name + " is not valid."))
	}
	c := &block.Condition{
		Test: s.bind(test, "", name+"_valid", at).Expr(), Message: s.bind(message, "", name+"_message", at).Expr(),
		Name: strings.TrimPrefix(s.prefix+"_"+name+"_check", "_"), File: s.fileAt(at),
	}
	s.w.locals.Conditions = append(s.w.locals.Conditions, c)
	return c
}

// retypedBy marks a value that a variable converted, where no expression converts it to just the same type.
type retypedBy struct{ variable *variable }

func (retypedBy) IsFact() {}

// StoresType keeps the calls of such variables, for a value whose type is about to be stored.
func (s *site) StoresType(v partial.Value) {
	v.Deps().Visit(s.w.storedTypes, func(d *partial.Deps) bool {
		if by, found := d.Fact.(retypedBy); found && by.variable.module.parent != nil {
			s.w.keepCall(by.variable.module, fmt.Sprintf(`%s has "any" inside its type and gets an unknown value, whose exact type is then stored`, by.variable.name))
		}
		return true
	})
}
