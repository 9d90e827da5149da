package registry

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/schema"
	"github.com/tfexpand/tfexpand/configs/internal/yamldoc"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/source"
	"github.com/tfexpand/tfexpand/configs/tffile"
)

// spec is a decoded registry.yaml. One run reports all its errors, so the later stages
// accept any tree, and pass over the nodes that do not fit the format.
type spec struct {
	doc *yamldoc.Node
	// constants is a map, even if the registry has none.
	constants *yamldoc.Node
	entries   []*entrySpec
	// collections are those of the entries, and one for each outer list that no entry takes. An outer one comes before those inside it.
	collections []collectionSpec
	// checker has checked doc, and knows which nodes have errors and which lines hold secrets.
	checker schema.Checker
}

type entrySpec struct {
	node *yamldoc.Node
	id   string
	at   hcl.Range
	// module is nil if it could not be loaded. Nothing is then checked against it.
	module *configs.Module
	// outputs are the names that bindings and exports may read.
	outputs   []string
	arguments []argument
	// collection is nil for a singleton.
	collection *schema.Collection
	// legacy is filled by applyLegacyRules.
	legacy legacyOptions
}

// argument is one member of an entry's vars.
type argument struct {
	yamldoc.Pair
	// unused is set if the module does not get it. Apps may still have the fields that it reads.
	unused bool
}

// entry returns the entry with an id, or nil.
func (s *spec) entry(id string) *entrySpec {
	return lists.Find(s.entries, func(e *entrySpec) bool { return e.id == id })
}

// decode is the first stage. The spec is nil if the errors leave nothing worth compiling.
func decode(l *configs.Loader, name string, src []byte) (*spec, hcl.Diagnostics) {
	doc, diags := yamldoc.Parse(name, src)
	if doc == nil {
		return nil, diags
	}
	// The keys of another version would only give misleading errors.
	if version := doc.Get("version"); version.Or(formatVersion) != formatVersion {
		return nil, append(diags, diag.Error(version.Range, "Unsupported registry version",
			"This release of tfexpand reads version %s. Correct the line, or upgrade tfexpand.", formatVersion))
	}
	s := &spec{doc: doc, constants: doc.Get("constants"), checker: schema.FormatChecker()}
	s.checker.Check(format(), doc, "")
	if !s.constants.Is(yamldoc.Map) {
		s.constants = &yamldoc.Node{Kind: yamldoc.Map}
	}
	var d diag.List
	var files []*yamldoc.Node
	for _, n := range doc.Get("entries").Maps() {
		s.entries, files = append(s.entries, decodeEntry(&d, l, s, n)), append(files, n.Get("output_file"))
	}
	for _, n := range doc.Get("files").Maps() {
		files = append(files, n.Get("name"))
	}
	checkOutputFiles(&d, files)
	s.nestCollections()
	return s, slices.Concat(s.checker.Diags, diags, d.Diagnostics())
}

func decodeEntry(d *diag.List, l *configs.Loader, s *spec, n *yamldoc.Node) *entrySpec {
	e := &entrySpec{node: n, id: decodeName(d, n.Get("id")), at: n.Range, module: loadModule(d, l, &s.checker, n)}
	decodeName(d, n.Get("rename"))
	if id := n.Get("id"); id.Is(yamldoc.Scalar) {
		e.at = id.Range
		if first := s.entry(e.id); first != nil {
			d.Fail(e.at, "Duplicate entry", "The entry on line %d already has the id %q. Give each entry its own.", first.at.Start.Line, e.id)
		}
	}
	e.collection = decodeCollection(d, &s.checker, e)
	for _, pair := range n.Get("vars").Members() {
		e.arguments = append(e.arguments, argument{Pair: pair})
		if v := e.variable(pair.Key.Text); v != nil && v.Sensitive {
			s.checker.NoteSecret(pair.Value)
		}
	}
	if e.module != nil {
		e.outputs = lists.Map(e.module.Outputs, func(o *configs.Output) string { return o.Name })
	}
	return e
}

// variable returns nil if the module has no such variable, or could not be loaded.
func (e *entrySpec) variable(name string) *configs.Variable {
	if e.module == nil {
		return nil
	}
	return e.module.Variable(name)
}

// decodeName returns a scalar that must be a Terraform identifier.
func decodeName(d *diag.List, n *yamldoc.Node) string {
	if n.Is(yamldoc.Scalar) && !schema.ValidName(n.Text) {
		d.Fail(n.Range, "Invalid name", "%q must start with a letter or an underscore, and have only letters, digits, underscores and hyphens.", n.Text)
	}
	return n.Or("")
}

func textsOf(scalars []*yamldoc.Node) []string {
	return lists.Map(scalars, func(n *yamldoc.Node) string { return n.Text })
}

// LoadModules reads the modules of a registry and no more, so that the loader's
// opener is asked for each remote source, whether or not the entries fit their modules.
func LoadModules(l *configs.Loader, name string, src []byte) hcl.Diagnostics {
	s, diags := decode(l, name, src)
	if s != nil {
		s.checker.Conceal(diags)
	}
	return inOrder(name, diags)
}

// loadModule reads an entry's module, and returns nil after an error.
func loadModule(d *diag.List, l *configs.Loader, checked *schema.Checker, entry *yamldoc.Node) *configs.Module {
	folder, remote, version := entry.Get("module_path"), entry.Get("source"), entry.Get("version")
	switch {
	case folder.Absent() && remote.Absent():
		if checked.MissingKeyError(entry, "module_path") == nil && checked.MissingKeyError(entry, "source") == nil {
			d.Fail(entry.Range, "Missing required key", `An entry needs the key "module_path", for a folder in the platform root, or "source", for a remote module.`)
		}
	case remote.Absent() && !version.Absent():
		d.Fail(version.Range, "Version of a local module", "Only a source in a module registry has versions to choose from. Remove this key.")
	case remote.Absent():
		return loadLocal(d, l, folder)
	case !folder.Absent():
		d.Fail(remote.Range, "Two modules in one entry", "The entry also has a module_path, on line %d. Keep one of the two.", folder.Range.Start.Line)
	case remote.Is(yamldoc.Scalar) && checked.ErrorIn(version) == nil && checked.MissingKeyError(entry, "version") == nil:
		return loadRemote(d, l, remote, version)
	}
	return nil
}

func loadRemote(d *diag.List, l *configs.Loader, n, version *yamldoc.Node) *configs.Module {
	a, diags := source.Parse(n.Text, "", n.Range)
	switch {
	case diags.HasErrors() && !source.IsRemote(n.Text):
		diags[0].Detail += " For a folder in the platform root, use module_path."
	case !diags.HasErrors() && !version.Absent():
		a, diags = source.Parse(n.Text, version.Text, version.Range)
	}
	if !d.Add(diags...) {
		return nil
	}
	m, diags := l.LoadPinned(a, n.Range)
	d.Add(diags...)
	return m
}

// loadLocal reads a module_path. A link that leads out of the platform root is refused by the loader's file system.
func loadLocal(d *diag.List, l *configs.Loader, n *yamldoc.Node) *configs.Module {
	if !n.Is(yamldoc.Scalar) {
		return nil
	}
	dir := path.Clean(strings.ReplaceAll(n.Text, `\`, "/"))
	if n.Text == "" || !fs.ValidPath(dir) || strings.ContainsAny(dir, ":\x00") {
		d.Fail(n.Range, "Module outside the platform",
			"A module_path is a folder inside the platform root, such as modules/bucket, and %q is not. Copy the module there, or give a remote one as the source.", source.Redact(n.Text))
		return nil
	}
	m, diags := l.Load(dir, ".", &n.Range)
	d.Add(diags...)
	return m
}

// checkOutputFiles allows only names that Terraform reads as ordinary configuration on
// every system. It would take the resources in any other file for deleted.
func checkOutputFiles(d *diag.List, names []*yamldoc.Node) {
	const summary = "Invalid output file"
	unusual := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.+ ", r)
	}
	seen := map[string]*yamldoc.Node{}
	for _, n := range names {
		if !n.Is(yamldoc.Scalar) {
			continue
		}
		switch stem, first := tffile.Stem(n.Text), seen[strings.ToLower(n.Text)]; {
		case strings.ContainsAny(n.Text, `/\`):
			d.Fail(n.Range, summary, "Terraform reads only the output folder itself, so %q must be a file name without a folder.", n.Text)
		case n.Text != stem+".tf" || len(stem) > 200 || strings.ContainsFunc(stem, unusual):
			d.Fail(n.Range, summary, `The name %q must end in ".tf", start with no dot, and have up to 200 letters, digits, hyphens, underscores and dots.`, n.Text)
		case tffile.IsOverride(n.Text):
			d.Fail(n.Range, summary, "Terraform takes %q for an override file, which cannot add anything. Choose another name.", n.Text)
		case first == nil:
			seen[strings.ToLower(n.Text)] = n
		case first.Text != n.Text:
			d.Fail(n.Range, summary, "On macOS and Windows %q is the same file as %q, on line %d. Spell both alike.", n.Text, first.Text, first.Range.Start.Line)
		}
	}
}
