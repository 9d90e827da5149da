package registry

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/schema"
	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
	"github.com/tfexpand/tfexpand/configs/lists"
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
	// decides is set in an entry's condition. Defines is set in a local, whose readers have uses of their own.
	decides, defines bool
}

// schemas say what the documents that bindings read may hold.
type schemas struct {
	app, constants, env *schema.Field
	// ownFields are those of deploy_to, allow_destroy and forget that the registry does not read itself.
	ownFields []string
	// dependent has, by an entry's id, the fields that count only if the app has that entry.
	dependent map[string]dependentFields
	// renames are in the order in which they apply.
	renames []rename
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
	for _, c := range s.collections {
		d.addCollection(c.Collection, c.at)
	}
	d.dependent = findDependentFields(uses)
	// A whole document, as in hcl:keys(app), adds no field.
	uses = lists.Filter(uses, func(u use) bool { return len(u.path) > 0 })
	for _, u := range uses {
		d.addUse(u)
	}
	for _, n := range s.doc.Get("ignore").Scalars() {
		d.changeAll(n, func(f *schema.Field) { f.Ignored = true })
	}
	d.addDeclared(s.doc.Get("fields").Members())
	for _, u := range uses {
		d.require(u)
	}
	d.addValidated(uses)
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

func (d *deriver) addCollection(c *schema.Collection, at hcl.Range) {
	c.Item, c.Shared = &schema.Field{Map: true, Noun: schema.WithArticle(c.Name)}, &schema.Field{}
	root := d.app
	if c.Outer != nil {
		root = c.Outer.Shared
	}
	if c.List != nil {
		d.change(root, c.List.Last(), at, func(list *schema.Field) {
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

// rootOf returns the field at which a use's path starts.
func (d *deriver) rootOf(u use) *schema.Field {
	switch u.from {
	case AppItem:
		// A list that another collection takes is one field, whoever reads it.
		if c := u.entry.collection; c.Shared.Lookup(u.path[0]).HasCollections() {
			return c.Shared
		}
		return u.entry.collection.Item
	case OuterItem:
		return u.entry.collection.Outer.Shared
	case Constants:
		return d.constants
	case Environment:
		return d.env
	default:
		return d.app
	}
}

func (d *deriver) addUse(u use) {
	root, to := d.rootOf(u), u.to
	d.change(root, u.path, u.at, func(f *schema.Field) {
		if to.whole || !to.dynamic() {
			f.Expect(to.ty, to.defaults)
		}
		f.Sensitive = f.Sensitive || to.sensitive
		f.PrefersBool = f.PrefersBool || to.truth || !to.fallback.IsNull() && to.fallback.Type() == cty.Bool
		f.Document(to.description, to.fallback)
		if u.entry != nil && u.entry.legacy.anyShape {
			allowAnyShape(root, u.path)
		}
	})
}

// require marks the field of a use that needs a value, and those around it. A default under fields gives it one.
func (d *deriver) require(u use) {
	root := d.rootOf(u)
	along := make(schema.Set, len(u.path))
	for i := range u.path {
		along[i] = root.At(u.path[:i+1])
	}
	switch f := along[len(along)-1]; {
	case u.optional || along.Preset() != nil:
	case !u.conditional:
		for _, f := range along {
			f.RequiredByBinding = true
		}
	case u.entry != nil:
		f.RequiredFor = cmp.Or(f.RequiredFor, u.entry.id)
	}
}

// addValidated gives a field the values that its variables' validations list, unless an app could have an entry that takes others too.
func (d *deriver) addValidated(uses []use) {
	type reading struct {
		field *schema.Field
		entry *entrySpec
	}
	uses = lists.Filter(uses, func(u use) bool { return u.from == AppFile || u.from == AppItem && !u.isFiltered() })
	validated := map[reading]bool{}
	for _, u := range uses {
		if f := d.rootOf(u).At(u.path); u.to.choices != nil {
			f.Validated, validated[reading{f, u.entry}] = lists.Union(f.Validated, u.to.choices), true
			validated[reading{field: f}] = validated[reading{field: f}] || !u.conditional
		}
	}
	for _, u := range uses {
		if f := d.rootOf(u).At(u.path); !validated[reading{field: f}] && !validated[reading{f, u.entry}] {
			f.Validated = nil
		}
	}
}

// isFiltered reports an item's field that a filter tests, and which may be in any letter case.
func (u use) isFiltered() bool {
	return slices.ContainsFunc(u.entry.collection.Filters, func(f schema.Filter) bool { return slices.Equal(f.Path, u.path) })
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
	segments := decodeItemPath(&d.List, n)
	if segments == nil {
		return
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
