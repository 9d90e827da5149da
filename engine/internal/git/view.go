package git

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"
)

// View tells which of the files in and around one folder git ignores. It runs
// git when first asked, once for each work tree, and is safe for concurrent use.
type View struct {
	root string

	lock     sync.Mutex
	listings map[string]map[string]bool
	rules    map[string][]rule
	answers  map[[2]string]bool
}

// NewView returns the view of a folder.
func NewView(root string) *View {
	root, _ = filepath.Abs(root)
	return &View{root: root, listings: map[string]map[string]bool{}, rules: map[string][]rule{}, answers: map[[2]string]bool{}}
}

// Ignores reports whether git ignores a file or a folder, or would if it
// existed. A link is ignored if what it leads to is.
//
// The file is asked about for the module in the folder owner. An ignored folder
// that holds that module is a checkout of something committed elsewhere, so
// only the .gitignore files inside it count.
func (v *View) Ignores(owner, name string) bool {
	v.lock.Lock()
	defer v.lock.Unlock()
	key := [2]string{owner, name}
	answer, asked := v.answers[key]
	if !asked {
		owner, link, target := resolve(owner), filepath.Join(resolve(filepath.Dir(name)), filepath.Base(name)), resolve(name)
		answer = v.ignores(owner, link) || target != link && (v.ignores(owner, target) || leavesGit(link, target))
		v.answers[key] = answer
	}
	return answer
}

func leavesGit(link, target string) bool {
	from, _ := locate(filepath.Dir(link))
	to, _ := locate(target)
	return from != "" && to == ""
}

func (v *View) ignores(owner, name string) bool {
	top, _ := locate(filepath.Dir(name))
	info, err := os.Lstat(name)
	// What is missing may come as a file, or as a folder of files.
	wouldIgnore := func() bool {
		return v.byRules(top, owner, name, false) || v.byRules(top, owner, filepath.Join(name, "file"), false)
	}
	if err != nil {
		return wouldIgnore()
	}
	base := top
	if root := resolve(v.root); top != "" && holds(top, root) && holds(root, name) {
		base = root
	}
	visible := v.listing(base)
	if visible == nil {
		return v.byRules(top, owner, name, info.IsDir())
	}
	for _, at := range descent(base, name) {
		switch rel, _ := filepath.Rel(base, at); {
		case visible[norm.NFC.String(filepath.ToSlash(rel))]:
		case holds(at, owner):
			return v.byRules(at, owner, name, info.IsDir())
		default:
			// Git lists no folder that is empty, ignored or not.
			return !info.IsDir() || wouldIgnore()
		}
	}
	return false
}

// listing has the files below dir that git tracks or would add, and their
// folders. It is nil outside a work tree, and if git is missing or will not answer.
func (v *View) listing(dir string) map[string]bool {
	if visible, asked := v.listings[dir]; asked || dir == "" {
		return visible
	}
	// The answer serves every later caller, so the first one must not cancel it.
	out, err := output(ownTree(command(context.Background(), dir, "ls-files", "-z", "--cached", "--others", "--exclude-standard")))
	v.listings[dir] = nil
	if err != nil {
		return nil
	}
	visible := map[string]bool{}
	for name := range strings.FieldsFuncSeq(norm.NFC.String(string(out)), func(r rune) bool { return r == 0 }) {
		for name = path.Clean(name); !visible[name]; name = path.Dir(name) {
			visible[name] = true
		}
	}
	v.listings[dir] = visible
	return visible
}

// byRules goes by the .gitignore files from top down, or by all those above the file if top is empty.
func (v *View) byRules(top, owner, name string, isFolder bool) bool {
	var rules []rule
	for _, at := range descent(top, name) {
		if by, excluded := excludedBy(rules, at, isFolder || at != name); excluded {
			if !holds(at, owner) {
				return true
			}
			rules = slices.DeleteFunc(rules, func(r rule) bool { return holds(r.dir, by.dir) })
		}
		if _, read := v.rules[at]; !read && at != name {
			v.rules[at] = readRules(at)
		}
		rules = append(rules, v.rules[at]...)
	}
	return false
}

// descent lists the paths from top to name, both included.
func descent(top, name string) []string {
	if name == top || filepath.Dir(name) == name {
		return []string{name}
	}
	return append(descent(top, filepath.Dir(name)), name)
}

func holds(dir, name string) bool {
	rel, err := filepath.Rel(dir, name)
	return err == nil && filepath.IsLocal(rel)
}

// resolve follows the links in as much of a path as exists.
func resolve(name string) string {
	name, _ = filepath.Abs(name)
	if target, err := filepath.EvalSymlinks(name); err == nil {
		return target
	}
	if filepath.Dir(name) == name {
		return name
	}
	return filepath.Join(resolve(filepath.Dir(name)), filepath.Base(name))
}
