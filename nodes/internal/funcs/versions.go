package funcs

import (
	"math/big"

	"github.com/zclconf/go-cty/cty"
)

// The checks in this file keep a call late where the go-cty linked here gives a result, while the
// older one in released binaries fails. Inside try, either outcome may be relied on.

func lateIfSeekingNull(args []cty.Value) error {
	if args[1].IsNull() {
		return ErrLate
	}
	return nil
}

func lateUnlessInt(args []cty.Value) error {
	if _, accuracy := args[0].AsBigFloat().Int64(); accuracy != big.Exact || !args[0].AsBigFloat().IsInt() {
		return ErrLate
	}
	return nil
}

func lateIfOnlyNullObjects(args []cty.Value) error {
	for _, arg := range args {
		ty := arg.Type()
		if !arg.IsNull() || !ty.IsObjectType() || len(ty.AttributeTypes()) == 0 || !ty.Equals(args[0].Type()) {
			return nil
		}
	}
	if len(args) == 0 {
		return nil
	}
	return ErrLate
}
