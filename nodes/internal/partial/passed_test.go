package partial

import (
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

func TestConditionThatHasHeldCostsTheSameSteps(t *testing.T) {
	condition, _ := hclsyntax.ParseExpression([]byte(`alltrue([for i in range(1000) : i >= 0])`), "", hcl.InitialPos)
	var passed Passed
	test := func(spent int) *Budget {
		e := Evaluator{Budget: NewBudget(t.Context())}
		e.Budget.charge(spent)
		e.Test(condition, nil, &passed)
		return e.Budget
	}
	first := test(0)
	if _, found := passed.Get(condition, nil); !found {
		t.Fatal("it was not remembered")
	}
	if second := test(0); second.steps != first.steps {
		t.Errorf("%d steps, and then %d", first.steps, second.steps)
	}
	if late := test(maxSteps - 10); late.Exceeded == nil {
		t.Error("it passed the limit")
	}
}
