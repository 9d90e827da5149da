package engine

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/engine/internal/history"
	"github.com/tfexpand/tfexpand/engine/internal/tfscan"
	"github.com/tfexpand/tfexpand/nodes"
)

// guardNames reports the items whose names in the cloud change. Where the
// registry does not point those out, it goes by the arguments.
func (c *comparison) guardNames(past *history.Outcome, before map[string]tfscan.Block) {
	if len(before) == 0 && len(past.Renames) == 0 {
		return
	}
	objects := map[*nodes.Instance][]*nodes.Object{}
	for _, o := range c.result.Objects {
		objects[o.Instance] = append(objects[o.Instance], o)
	}
	renames := map[*nodes.Instance][]history.Rename{}
	for _, rename := range past.Renames {
		renames[rename.Instance] = append(renames[rename.Instance], rename)
	}
	for _, instance := range c.result.Instances {
		if renames[instance] == nil && instance.HoldsData && instance.Key != "" {
			// The item keeps its name, but the app's, or the module's use of it, may change.
			renames[instance] = []history.Rename{{Instance: instance, OldKey: instance.Key}}
		}
		for _, rename := range renames[instance] {
			if rename.From != "" {
				c.reportRename(rename, fmt.Sprintf("The cloud name of the %s changes from %q to %q.", itemName(instance.Entry, instance.Key), rename.From, rename.To))
			} else if what := renamedArgument(rename, objects[instance], past, before); what != "" {
				c.reportRename(rename, what)
			}
		}
	}
}

func (c *comparison) reportRename(rename history.Rename, what string) {
	const summary = "Cloud name changes"
	what += " A resource whose name changes is usually destroyed and made again, whatever its address"
	at := rename.Instance.Range
	if rename.Instance.Key == "" {
		at = hcl.Range{} // A singleton's line is in the registry, and the cause seldom is.
	}
	switch {
	case rename.Refused != "":
		c.refuse(RefuseReplace, rename.Refused, at, summary, fmt.Sprintf(
			"%s, and this one holds data. Keep the old name, or to let it be replaced give --allow-destroy %s.", what, shellWord(rename.Refused)))
	case rename.Instance.HoldsData:
		c.report(hcl.DiagWarning, at, summary, what+", and this one holds data, which would be lost. Copy the data out before you apply, or keep the old name.")
	default:
		c.report(hcl.DiagWarning, at, summary, what+", so read Terraform's plan.")
	}
}

// renamedArgument describes an argument that was a name made from the item's, and changes.
func renamedArgument(rename history.Rename, objects []*nodes.Object, past *history.Outcome, before map[string]tfscan.Block) string {
	for _, o := range objects {
		old, ok := before[string(past.Previous[o].Root())]
		if !ok || old.Text != nil && bytes.HasSuffix(bytes.TrimSpace(o.Text), old.Text) {
			continue
		}
		renamed := rename.OldKey != rename.Instance.Key
		// A call's "name" is not its resource's, so alone a change of style shows nothing.
		if wasCall := strings.HasPrefix(old.Name, "module."); !renamed && wasCall != (len(o.Address.Steps) > 0) {
			continue
		}
		was, is := old.Literals(), literalsOf(o)
		for _, name := range slices.Sorted(maps.Keys(was)) {
			if !renamed && !isNameArgument(name, o) {
				continue
			}
			if is[name] != was[name] && isNamedAfter(was[name], rename.OldKey) && isNamedAfter(is[name], rename.Instance.Key) {
				return fmt.Sprintf("The argument %s of %s changes from %q to %q.", name, o.Address.Outermost(), was[name], is[name])
			}
		}
	}
	return ""
}

// isNameArgument goes by providers' habits: name, cluster_identifier, or the last word of the type.
func isNameArgument(argument string, o *nodes.Object) bool {
	return strings.HasSuffix(o.Origin.Resource.Type, "_"+argument) ||
		slices.ContainsFunc(strings.Split(argument, "_"), func(word string) bool { return word == "name" || word == "identifier" || word == "id" })
}

// isNamedAfter reports whether a text is no sentence or document and has a key
// in it, in any letter case and however its words are joined.
func isNamedAfter(text, key string) bool {
	fold := func(s string) string { return strings.ToLower(separators.Replace(s)) }
	return !strings.ContainsAny(text, " \n{") && strings.Contains(fold(text), fold(key))
}

var separators = strings.NewReplacer("-", "", "_", "", ".", "")

func literalsOf(o *nodes.Object) map[string]string {
	if scanned, _ := tfscan.Scan(o.File, o.Text); len(scanned.Blocks) > 0 {
		return scanned.Blocks[0].Literals()
	}
	return nil
}
