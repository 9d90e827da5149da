package configs

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"path/filepath"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/tfexpand/tfexpand/configs/addrs"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/tffile"
)

// installDir returns the folder in which init puts the modules that it fetches.
func (t *tree) installDir() string {
	return t.fromRoot(path.Join(cmp.Or(t.loader.DataDir, ".terraform"), "modules"))
}

// fromRoot turns a path that is absolute, or relative to the root module, into one in the file system.
func (t *tree) fromRoot(name string) string {
	name = strings.ReplaceAll(name[len(filepath.VolumeName(name)):], `\`, "/")
	if path.IsAbs(name) {
		return path.Clean(name[1:])
	}
	return path.Join(t.root, name)
}

// installed is the list of modules that init leaves in a root module's folder.
type installed struct {
	Modules []installedModule
	err     error
}

type installedModule struct {
	Key, Source, Version, Dir string
}

func (t *tree) readInstalled() *installed {
	if t.installed == nil {
		t.installed = &installed{}
		src, err := t.loader.readBytes(path.Join(t.installDir(), "modules.json"))
		if err == nil {
			err = json.Unmarshal(tffile.TrimBOM(src), t.installed)
		}
		if !errors.Is(err, fs.ErrNotExist) {
			t.installed.err = err
		}
	}
	return t.installed
}

// installedAs returns the record of a call, or the zero value.
func (t *tree) installedAs(key string) installedModule {
	return lists.Find(t.readInstalled().Modules, func(m installedModule) bool { return m.Key == key })
}

func (t *tree) locateRemote(c *Call, parentDir, key string) (location, bool) {
	list, record := t.readInstalled(), t.installedAs(key)
	dir := t.fromRoot(record.Dir)
	advice := fmt.Sprintf(`Run "terraform init" or "tofu init" in %s.`, t.loader.name(t.root))
	switch {
	case record.Dir == "" && t.looksLocal(c.Source, parentDir):
		t.Fail(c.sourceRange, "Invalid module source", "A source is a local path only if it starts with ./ or ../. Did you mean %q?", "./"+c.Source)
	case list.err != nil:
		t.Fail(c.sourceRange, "Module not installed", "The list of installed modules, %s/modules.json, cannot be read: %s. Delete it. %s", t.loader.name(t.installDir()), cause(list.err), advice)
	case record.Dir == "" || !t.isFolder(dir):
		t.Fail(c.sourceRange, "Module not installed", "This source is not a local path, and tfexpand downloads nothing. %s", advice)
	case canonicalSource(record.Source) != canonicalSource(c.Source):
		t.Fail(c.sourceRange, "Installed module is out of date", "The source has changed since the module was installed. %s", advice)
	case !satisfies(record.Version, c.Version):
		t.Fail(c.sourceRange, "Installed module is out of date", "The call asks for version %q, but what is installed has version %q. %s", c.Version, record.Version, advice)
	default:
		// What follows a double slash is a folder inside the package.
		_, subdir, _ := splitSource(c.Source)
		pkg := path.Join(t.installDir(), key)
		if !Within(dir, pkg) {
			pkg = strings.TrimSuffix(dir, "/"+subdir)
		}
		return location{dir: dir, pkg: pkg, key: key, downloaded: true}, true
	}
	return location{}, false
}

// looksLocal reports a source that names a folder, or can be no remote address.
func (t *tree) looksLocal(source, parentDir string) bool {
	if path.IsAbs(source) {
		return false
	}
	return !strings.ContainsAny(source, ".:") && strings.Count(source, "/") < 2 || t.isFolder(path.Join(parentDir, source))
}

func (t *tree) isFolder(dir string) bool {
	info, err := fs.Stat(t.loader.fsys, dir)
	return err == nil && info.IsDir()
}

func satisfies(installed, constraint string) bool {
	if constraint == "" {
		return true
	}
	have, err := version.NewVersion(installed)
	want, _ := version.NewConstraint(constraint) // checked when the call was decoded
	return err == nil && want.Check(have)
}

// splitSource takes a remote source apart, and drops its getter and scheme.
func splitSource(source string) (place, subdir, query string) {
	place, query, _ = strings.Cut(source, "?")
	for _, separator := range [...]string{"::", "://"} {
		if _, rest, ok := strings.Cut(place, separator); ok {
			place = rest
		}
	}
	place, subdir, _ = strings.Cut(place, "//")
	return place, subdir, query
}

// canonicalSource makes the short forms of a source equal to the long form
// that init records for them.
func canonicalSource(source string) string {
	place, subdir, query := splitSource(source)
	place = strings.TrimPrefix(WithoutDefaultHost(strings.ToLower(place)), "git@")
	if bucket, rest, ok := strings.Cut(place, ".s3"); ok && !strings.Contains(bucket, "/") && strings.Contains(rest, ".amazonaws.com/") {
		host, object, _ := strings.Cut(rest, "/")
		place = "s3" + host + "/" + bucket + "/" + object
	}
	place = strings.Replace(place, "s3.", "s3-", 1)
	steps := lists.Map(strings.FieldsFunc(place+"/"+subdir, func(r rune) bool { return r == '/' || r == ':' }), func(step string) string { return strings.TrimSuffix(step, ".git") })
	if values, err := url.ParseQuery(query); err == nil {
		query = values.Encode()
	}
	return path.Join(steps...) + "?" + query
}

// sourceFunctions are enough for most sources. For the rest, init has recorded the result.
var sourceFunctions = map[string]function.Function{
	"format": stdlib.FormatFunc, "join": stdlib.JoinFunc, "lookup": stdlib.LookupFunc, "lower": stdlib.LowerFunc, "merge": stdlib.MergeFunc,
	"trimprefix": stdlib.TrimPrefixFunc, "trimspace": stdlib.TrimSpaceFunc, "trimsuffix": stdlib.TrimSuffixFunc, "upper": stdlib.UpperFunc,
}

// earlyScope evaluates locals and variables while the tree is loaded, taking each root variable's default.
// The result only picks the module to read. The walk checks it against the real values before it inlines.
type earlyScope struct {
	module *Module
	call   *Call
	caller *earlyScope
	values map[[2]string]cty.Value
}

func isComputed(arg *Item) bool {
	if arg == nil {
		return false
	}
	_, diags := arg.Expr.Value(nil)
	return diags.HasErrors()
}

// eval returns an unknown value for what it cannot work out.
func (s *earlyScope) eval(expr hclsyntax.Expression) cty.Value {
	named := map[string]map[string]cty.Value{"var": {}, "local": {}}
	for _, t := range expr.Variables() {
		if kind, name := t.RootName(), addrs.NameAt(t, 1); named[kind] != nil {
			named[kind][name] = s.value(kind, name)
		}
	}
	value, diags := expr.Value(&hcl.EvalContext{
		Variables: map[string]cty.Value{"var": cty.ObjectVal(named["var"]), "local": cty.ObjectVal(named["local"])},
		Functions: sourceFunctions,
	})
	if diags.HasErrors() {
		return cty.DynamicVal
	}
	return value
}

func (s *earlyScope) value(kind, name string) cty.Value {
	key := [2]string{kind, name}
	if value, done := s.values[key]; done {
		return value
	}
	s.values[key] = cty.DynamicVal // ends a cycle
	if local := Find(s.module.Locals, name); kind == "local" && local != nil {
		s.values[key] = s.eval(local.Expr)
	} else if v := s.module.Variable(name); kind == "var" && v != nil {
		if arg := Find(s.call.Arguments, name); arg != nil {
			s.values[key] = s.caller.eval(arg.Expr)
		} else if !v.Required {
			s.values[key] = v.Default
		}
	}
	return s.values[key]
}

func (s *earlyScope) text(arg *Item) (string, bool) {
	value, err := convert.Convert(s.eval(arg.Expr), cty.String)
	if err != nil || !value.IsKnown() || value.IsNull() {
		return "", false
	}
	return value.AsString(), true
}

// computeSource fills in a call's computed source and version, and reports whether it has a source.
func (t *tree) computeSource(c *Call, s *earlyScope, key string) bool {
	if c.ComputedVersion != nil {
		text, _ := s.text(c.ComputedVersion)
		if _, err := version.NewConstraint(text); err == nil {
			c.Version = text
		}
	}
	if c.ComputedSource == nil {
		return true
	}
	source, known := s.text(c.ComputedSource)
	if !known {
		source = t.installedAs(key).Source
	}
	if c.setSource(source); source == "" {
		t.Fail(c.sourceRange, "Module source not known", `This source cannot be worked out from locals, arguments and defaults. Run "tofu init" with the variables that it needs, or write the source itself.`)
	}
	return source != ""
}
