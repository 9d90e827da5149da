package syntax

import (
	"bytes"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfexpand/tfexpand/configs/diag"
)

const (
	// maxDepth bounds the brackets and operators that enclose one another.
	maxDepth = 1000
	// MaxDigits bounds both the length of a number and its exponent.
	MaxDigits = 999
)

type lexer func([]byte, string, hcl.Pos) (hclsyntax.Tokens, hcl.Diagnostics)

// checkLimits refuses text that is too large or too deep. Lines says that line ends separate its outermost elements.
func checkLimits(src []byte, name string, start hcl.Pos, lex lexer, lines bool) hcl.Diagnostics {
	if diags := checkTokens(src, name, start, lex); diags != nil {
		return diags
	}
	if plainlyWithinLimits(src) {
		return nil
	}
	tokens, _ := lex(src, name, start) // the parser reports what is wrong with them
	depth := nesting{frames: []frame{{closer: hclsyntax.TokenEOF, lines: lines}}}
	for i, token := range tokens {
		if token.Type == hclsyntax.TokenNumberLit && !numberFits(token.Bytes) {
			return numberTooLarge(token.Range)
		}
		if depth.step(tokens[i:]) > maxDepth {
			return tooDeep(token.Range)
		}
	}
	return nil
}

// plainlyWithinLimits reports a file with too few brackets and operators to be too deep, however
// they are arranged. Most files are such, and need no second lexing.
func plainlyWithinLimits(src []byte) bool {
	signs := bytes.Count(src, []byte("=="))
	for i := 0; i < len(src); i++ {
		switch c := src[i]; c {
		case '[':
			signs += 2
		case '(', '{', '?', '!', '-', '+', '*', '/', '%', '<', '>', '&', '|':
			signs++
		default:
			if isDigit(c) {
				number := leadingNumber(src[i:])
				if !numberFits(number) {
					return false
				}
				i += len(number) - 1
			}
		}
	}
	return signs <= maxDepth
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func leadingNumber(src []byte) []byte {
	for i, c := range src {
		signed := (c == '+' || c == '-') && i > 0 && (src[i-1] == 'e' || src[i-1] == 'E') && i+1 < len(src) && isDigit(src[i+1])
		if !isDigit(c) && c != '.' && c != 'e' && c != 'E' && !signed {
			return src[:i]
		}
	}
	return src
}

func numberFits(number []byte) bool {
	if len(number) > MaxDigits {
		return false
	}
	for i := bytes.IndexAny(number, "eE"); i >= 0; i = bytes.IndexAny(number, "eE") {
		number = bytes.TrimLeft(number[i+1:], "+-")
		digits := number[:len(number)-len(bytes.TrimLeft(number, "0123456789"))]
		// Atoi saturates, which is the answer wanted here.
		if exponent, _ := strconv.Atoi(string(digits)); exponent > MaxDigits {
			return false
		}
	}
	return true
}

// nesting estimates, token by token, how deep the syntax tree will be.
type nesting struct {
	frames []frame
	// open counts the unclosed brackets and the operators waiting in them.
	open int
	// afterOperand says that a bracket would start an index, and not a list.
	afterOperand bool
}

// frame is the inside of one pair of brackets.
type frame struct {
	closer hclsyntax.TokenType
	// lines says that a line end separates elements.
	lines bool
	// operators and inner, the height of the tallest closed bracket, are those
	// of the element being read. tallest is the height of the earlier elements.
	operators, inner, tallest int
}

// step reads the first of the tokens and returns the depth reached there.
func (n *nesting) step(tokens hclsyntax.Tokens) int {
	top := &n.frames[len(n.frames)-1]
	switch token := tokens[0]; token.Type {
	case top.closer:
		n.pop()
	case hclsyntax.TokenOParen:
		n.push(hclsyntax.TokenCParen, false)
	case hclsyntax.TokenOBrack:
		if n.afterOperand {
			n.addOperators(1) // an index wraps what comes before it
		}
		n.push(hclsyntax.TokenCBrack, false)
	case hclsyntax.TokenOBrace:
		n.push(hclsyntax.TokenCBrace, nextWord(tokens) != "for")
	case hclsyntax.TokenTemplateControl:
		switch nextWord(tokens) {
		case "if", "for":
			n.addOperators(1)
		case "endif", "endfor":
			n.addOperators(-min(1, top.operators))
		}
		n.push(hclsyntax.TokenTemplateSeqEnd, false)
	case hclsyntax.TokenTemplateInterp:
		n.push(hclsyntax.TokenTemplateSeqEnd, false)
	case hclsyntax.TokenComma:
		n.endElement()
	case hclsyntax.TokenNewline, hclsyntax.TokenComment:
		if top.lines && bytes.HasSuffix(token.Bytes, []byte("\n")) {
			n.endElement()
		}
	case hclsyntax.TokenQuestion, hclsyntax.TokenBang, hclsyntax.TokenMinus, hclsyntax.TokenPlus,
		hclsyntax.TokenStar, hclsyntax.TokenSlash, hclsyntax.TokenPercent, hclsyntax.TokenAnd, hclsyntax.TokenOr,
		hclsyntax.TokenEqualOp, hclsyntax.TokenNotEqual, hclsyntax.TokenLessThan, hclsyntax.TokenLessThanEq,
		hclsyntax.TokenGreaterThan, hclsyntax.TokenGreaterThanEq:
		n.addOperators(1)
	default:
	}
	switch tokens[0].Type {
	case hclsyntax.TokenNewline, hclsyntax.TokenComment:
	case hclsyntax.TokenIdent, hclsyntax.TokenNumberLit, hclsyntax.TokenStar, hclsyntax.TokenCParen, hclsyntax.TokenCBrack,
		hclsyntax.TokenCBrace, hclsyntax.TokenCQuote, hclsyntax.TokenCHeredoc:
		n.afterOperand = true
	default:
		n.afterOperand = false
	}
	return n.open + n.frames[len(n.frames)-1].inner
}

func (n *nesting) addOperators(count int) {
	n.frames[len(n.frames)-1].operators += count
	n.open += count
}

func (n *nesting) endElement() {
	top := &n.frames[len(n.frames)-1]
	top.tallest = max(top.tallest, top.operators+top.inner)
	n.open -= top.operators
	top.operators, top.inner = 0, 0
}

func (n *nesting) push(closer hclsyntax.TokenType, lines bool) {
	n.frames = append(n.frames, frame{closer: closer, lines: lines})
	n.open++
}

func (n *nesting) pop() {
	n.endElement()
	if last := len(n.frames) - 1; last > 0 {
		n.frames[last-1].inner = max(n.frames[last-1].inner, n.frames[last].tallest+1)
		n.frames = n.frames[:last]
		n.open--
	}
}

func nextWord(tokens hclsyntax.Tokens) string {
	for _, token := range tokens[1:] {
		if token.Type != hclsyntax.TokenNewline && token.Type != hclsyntax.TokenComment {
			return string(token.Bytes)
		}
	}
	return ""
}

func tooDeep(at hcl.Range) hcl.Diagnostics {
	return hcl.Diagnostics{diag.Error(at, "Nesting is too deep",
		"More than %d brackets and operators enclose one another here. Move parts of the expression into local values.", maxDepth)}
}

func numberTooLarge(at hcl.Range) hcl.Diagnostics {
	return hcl.Diagnostics{diag.Error(at, "Number is too large",
		"A number may have at most %d digits, and an exponent between -%[1]d and %[1]d. If this is not meant as a number, put it in quotes.", MaxDigits)}
}

// maxTokens bounds the names, values and signs in one file. Each takes hundreds of bytes to parse.
const maxTokens = 1_000_000

// checkTokens lexes ever longer beginnings of a text, since lexing all of it could use up the memory.
func checkTokens(src []byte, name string, start hcl.Pos, lex lexer) hcl.Diagnostics {
	if len(src) <= maxTokens {
		return nil
	}
	for end, count := 0, 0; end < len(src); {
		// Each byte that is no letter can end one token and be another.
		for most := count; end < len(src) && most < maxTokens+maxTokens/2; end++ {
			if c := src[end] | ' '; c < 'a' || c > 'z' {
				most += 2
			}
		}
		tokens, _ := lex(src[:end], name, start)
		if count = len(tokens); count > maxTokens {
			return tooManyTokens(tokens[maxTokens].Range)
		}
	}
	return nil
}

func tooManyTokens(at hcl.Range) hcl.Diagnostics {
	return hcl.Diagnostics{diag.Error(at, "File is too large",
		"A file may hold %d names, values and signs, and this file has more. Split it, or move data to a file that Terraform reads.", maxTokens)}
}

// Size counts the blocks, arguments and expressions of a tree.
func Size(tree hclsyntax.Node) (size int) {
	_ = hclsyntax.VisitAll(tree, func(hclsyntax.Node) hcl.Diagnostics {
		size++
		return nil
	})
	return size
}
