// Package partial evaluates as much of an expression as can be known without
// Terraform, and keeps the rest as an expression that means the same.
//
// A [Value] is known, shaped (its keys are known, some members are not), late,
// or failing. Every rule here answers to one property: evaluating the printed
// result gives what the original gives, in value, type, sensitivity and
// failure. Where that is in doubt the expression stays late.
package partial
