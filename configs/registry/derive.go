package registry

import (
	"cmp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/schema"
	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
	"github.com/tfexpand/tfexpand/configs/registry/internal/inline"
)

// use is one place where the registry reads a field of a document.
type use struct {
	from Document
	path []string
	at   hcl.Range
	to   target
	// entry is nil at the top level.
	entry *entrySpec
	// No app needs an optional field. Only the apps that have the entry need a conditional one.
	optional, conditional bool
}

// schemas say what the documents that bindings read may hold.
type schemas struct {
	app, constants, env *schema.Field
	// ownFields are those of deploy_to, allow_destroy and forget that the registry does not read itself.
	ownFields []string
}

// deriver adds to the schemas, and reports uses that conflict.
type deriver struct {
	schemas
	diag.List
}

// derive is the third stage. It also gives each collection the fields of its items.
func derive(s *spec, uses []use) (schemas, hcl.Diagnostics) {
	d := &deriver{schemas: schemas{
		app:       &schema.Field{Map: true, Noun: "app.yaml"},
		constants: &schema.Field{Map: true, Open: true},
		env:       &schema.Field{Map: true},
	}}
	for _, e := range s.entries {
		if e.collection != nil {
			d.addCollection(e.collection, e.node.Get("yaml_list"))
		}
	}
	for _, u := range uses {
		d.addUse(u)
	}
	for _, n := range s.doc.Get("ignore").Scalars() {
		d.changeAll(n, func(f *schema.Field) { f.Ignored = true })
	}
	for _, pair := range s.doc.Get("fields").Members() {
		d.addDeclared(pair)
	}
	// Every app may have these two, whatever the registry reads.
	for _, name := range [...]string{nameField, teamField} {
		if d.app.Lookup(name) == nil {
			d.app.Attr(name).Ignored = true
		}
	}
	d.app.ListsLast()
	d.ownFields = addOwnFields(d.app)
	return d.schemas, d.Diagnostics()
}

func (d *deriver) addCollection(c *schema.Collection, listKey *yamldoc.Node) {
	c.Item, c.Shared = &schema.Field{Map: true, Noun: schema.WithArticle(c.Name)}, &schema.Field{}
	if c.List != nil {
		d.change(d.app, c.List, listKey.Range, func(list *schema.Field) {
			c.Shared, list.Collections = list.Element(), append(list.Collections, c)
			c.Shared.Map = true
		})
	}
	key := c.Item.Attr(c.Key)
	key.RequiredByBinding = true
	key.Expect(cty.String, nil)
	for _, filter := range c.Filters {
		f := c.Shared.At(filter.Path)
		f.Expect(cty.String, nil)
		f.Document("Chooses the kind of item. Letter case does not matter.", cty.NilVal)
		if own := c.Item.At(filter.Path); filter.Optional() {
			own.Default = cty.StringVal(filter.Default)
		} else {
			own.RequiredByBinding = true
		}
	}
	if c.Shared.Lookup(schema.RenamedFrom) == nil {
		c.Shared.Attrs = append(c.Shared.Attrs,
			schema.OneOrMany(schema.Text(schema.RenamedFrom, "The item's earlier name, or a list of them. Its resources are moved, not replaced.")))
	}
}

func (d *deriver) addUse(u use) {
	root, to := d.app, u.to
	switch u.from {
	case AppItem:
		root = u.entry.collection.Item
	case Constants:
		root = d.constants
	case Environment:
		root = d.env
	}
	d.change(root, u.path, u.at, func(f *schema.Field) {
		if to.whole || !to.dynamic() {
			f.Expect(to.ty, to.defaults)
		}
		f.Sensitive = f.Sensitive || to.sensitive
		f.PrefersBool = f.PrefersBool || to.truth || !to.fallback.IsNull() && to.fallback.Type() == cty.Bool
		f.Document(to.description, to.fallback)
	})
	switch {
	case u.optional:
	case !u.conditional:
		for i := range u.path {
			root.At(u.path[:i+1]).RequiredByBinding = true
		}
	case u.entry != nil:
		f := root.At(u.path)
		f.RequiredFor = cmp.Or(f.RequiredFor, u.entry.id)
	}
}

// addDeclared adds one member of the registry's fields key.
func (d *deriver) addDeclared(declared yamldoc.Pair) {
	n, ty := declared.Value, cty.NilType
	if written := n.Get("type"); written.Is(yamldoc.Scalar) {
		if expr, diags := inline.New(written.Located()).Copy(0, len(written.Text)).Expression(nil); d.Add(diags...) {
			ty, diags = typeexpr.TypeConstraint(expr)
			d.Add(diags...)
		}
	}
	d.changeAll(declared.Key, func(f *schema.Field) {
		if ty != cty.NilType {
			f.Expect(ty, nil)
		}
		if choices := n.Get("choices").Scalars(); len(choices) > 0 {
			f.Expect(cty.String, nil)
			f.Choices = textsOf(choices)
		}
		f.Description = strings.TrimSpace(n.Get("description").Or(f.Description))
		f.Required = f.Required || n.Get("required").Flag(false)
	})
}

// change applies a change to the field at a path. It is an error if no value could then satisfy every use of the field.
func (d *deriver) change(root *schema.Field, path []string, at hcl.Range, apply func(*schema.Field)) {
	if root == d.app && path[0] == environmentsField {
		d.Fail(at, "Reserved field", "In app.yaml %q holds the app's environments, so the registry cannot use it. The chosen one is env:%s.", path[0], environmentVariable)
		return
	}
	before := root.Lookup(path[0]).Conflict()
	apply(root.At(path))
	if conflict := root.Lookup(path[0]).Conflict(); conflict != "" && before == "" {
		d.Fail(at, "Conflicting uses of a field", "With this use of %s and the earlier ones, one value would have to be both %s.", strings.Join(path, "."), conflict)
	}
}

// changeAll changes the app's fields at a path such as topics[].owner, in which [] stands for a list's items.
func (d *deriver) changeAll(n *yamldoc.Node, apply func(*schema.Field)) {
	var segments [][]string
	for segment := range strings.SplitSeq(n.Text, "[].") {
		path := decodeFieldPath(&d.List, &yamldoc.Node{Kind: yamldoc.Scalar, Text: segment, Range: n.Range})
		if segments = append(segments, path); path == nil {
			return
		}
	}
	var descend func(root *schema.Field, segments [][]string)
	descend = func(root *schema.Field, segments [][]string) {
		d.change(root, segments[0], n.Range, func(f *schema.Field) {
			if len(segments) == 1 {
				apply(f)
				return
			}
			for _, item := range f.ItemsWith(segments[1][0]) {
				descend(item, segments[1:])
			}
		})
	}
	descend(d.app, segments)
}

// addOwnFields gives every app the fields that tfexpand reads, unless the registry has its own use for one. It returns those that it added.
func addOwnFields(app *schema.Field) (added []string) {
	for _, f := range [...]*schema.Field{
		schema.ListOf(deployToField, "The environments of tfexpand.yaml that the app is deployed to. The default is all.", schema.Text("", "")),
		schema.ListOf(allowDestroyField, "Lets Terraform destroy or replace these items, and lose their data. Give a resource's address, or an item's prefix such as bucket_exports.", schema.Text("", "")),
		schema.ListOf(forgetField, "Makes Terraform drop these removed items from the state, and not destroy them. Name them as in allow_destroy.", schema.Text("", "")),
	} {
		if app.Lookup(f.Name) == nil {
			f.OneOrMany, f.Scalar, f.Types = true, true, f.Each.Types
			app.Attrs, added = append(app.Attrs, f), append(added, f.Name)
		}
	}
	return added
}
