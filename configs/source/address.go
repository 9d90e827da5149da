package source

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/lists"
)

// Kind says how a package is fetched.
type Kind uint8

// The kinds.
const (
	Registry Kind = iota + 1
	Git
	Archive
)

// Address is a source and a version, as a module block has them. It names a package, which
// is fetched whole, and a folder in it. Its String has no credential.
type Address struct {
	Kind Kind
	// Module and Constraint are those of a Registry address.
	Module     tfaddr.ModulePackage
	Constraint Constraint
	// URL is that of a Git repository or of an Archive. It may hold a credential.
	URL url.URL
	// Ref is a Git branch, tag or commit, or empty for the default branch.
	Ref string
	// Subdir is what follows a double slash, or ".". A * in it stands for the one folder that matches.
	Subdir string
}

// queryDigest stands in an archive's address for the query.
const queryDigest = "#query-"

// ErrUnsupported is the error for a source that Terraform may know, and that get cannot fetch.
var ErrUnsupported = errors.New("tfexpand fetches from a module registry, from git and from an https address of an archive")

var (
	// scpForm is git's user@host:path.
	scpForm = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\w[\w.-]*@[\w.-]+):/?(.+)$`) })
	// withGetter is a source that says how to fetch it, as git::URL does.
	withGetter = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([A-Za-z0-9]+)::(.*)$`) })
)

// IsRemote reports whether a text is meant as a source to fetch, valid or not, and not as a folder.
// As in a module block, NAMESPACE/NAME/SYSTEM is a registry's module: a folder that looks like one starts with "./".
func IsRemote(text string) bool {
	_, err := tfaddr.ParseModuleSource(text)
	return !isPath(text) && (err == nil || withGetter().MatchString(text) || strings.Contains(text, "://") || scpForm().MatchString(text) || isGitHost(text))
}

// IsRemoteWithHost is like [IsRemote], but takes NAMESPACE/NAME/SYSTEM for a folder unless a host comes first.
func IsRemoteWithHost(text string) bool {
	first, _, _ := strings.Cut(text, "/")
	return IsRemote(text) && strings.ContainsAny(first, ".:")
}

func isPath(text string) bool {
	return strings.HasPrefix(text, ".") || strings.HasPrefix(text, "/") || strings.HasPrefix(text, `\`)
}

func isGitHost(text string) bool {
	return strings.HasPrefix(text, "github.com/") || strings.HasPrefix(text, "bitbucket.org/")
}

// Parse checks a source and its version, which may be empty. Errors are shown at the given place.
func Parse(text, version string, at hcl.Range) (Address, hcl.Diagnostics) {
	a, err := ParseAddress(text)
	if err != nil {
		return Address{}, hcl.Diagnostics{diag.Error(at, "Invalid source", "This source cannot be fetched: %s.", err)}
	}
	if a.Constraint, err = parseConstraint(version); err != nil {
		return Address{}, hcl.Diagnostics{diag.Error(at, "Invalid version constraint", `%q is not a version constraint. Write one such as "5.3.1" or "~> 5.0".`, version)}
	}
	if a.Constraint != "" && a.Kind != Registry {
		return Address{}, hcl.Diagnostics{diag.Error(at, "Source has no versions",
			"Only a source in a module registry has versions to choose from. Remove the version. To choose a tag in git, end the source with ?ref=TAG.")}
	}
	return a, nil
}

// ParseAddress reads a source without a version. An error is a clause, and quotes nothing that could be a credential.
func ParseAddress(text string) (Address, error) {
	if !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
		return Address{}, errors.New("it has a line break or another character that cannot be printed")
	}
	if isPath(text) {
		return Address{}, errors.New("it is the path of a folder")
	}
	if m, err := tfaddr.ParseModuleSource(text); err == nil {
		return Address{Kind: Registry, Module: m.Package}.in(m.Subdir)
	}
	var getter string
	if match := withGetter().FindStringSubmatch(text); match != nil {
		getter, text = match[1], match[2]
	}
	place, subdir, query := split(text)
	if long, more, ok := expandGit(place, getter); ok {
		getter, place, subdir = cmp.Or(getter, "git"), long, path.Join(more, subdir)
	}
	u, err := url.Parse(place)
	switch {
	case !strings.Contains(place, "://") && getter == "":
		return Address{}, fmt.Errorf("%w. Write NAMESPACE/NAME/SYSTEM, git::URL?ref=TAG or https://HOST/FILE.zip", ErrUnsupported)
	case getter != "" && getter != "git" && getter != "https" && getter != "http":
		return Address{}, fmt.Errorf("%w, and not from %s:: sources", ErrUnsupported, getter)
	case err != nil || u.Opaque != "" || strings.Contains(text, "#") || u.Scheme != "file" && u.Hostname() == "":
		return Address{}, errors.New("it has no valid URL. In a password, write characters such as / and # with a percent sign")
	case strings.HasPrefix(u.Host, "-") || u.Scheme == "ssh" && strings.HasPrefix(u.User.Username(), "-"):
		return Address{}, errors.New("its host or user starts with a hyphen, which a program would take for an option")
	}
	u.Host = strings.ToLower(u.Host)
	if getter == "git" || u.Scheme == "git" {
		return gitAddress(*u, subdir, query)
	}
	if u.Scheme != "https" {
		return Address{}, fmt.Errorf("%w. The source of a repository is git::URL", ErrUnsupported)
	}
	u.RawQuery = query
	return Address{Kind: Archive, URL: *u}.in(subdir)
}

// split takes PLACE//SUBDIR?QUERY apart.
func split(text string) (place, subdir, query string) {
	place, query, _ = strings.Cut(text, "?")
	start := 0
	if scheme := strings.Index(place, "://"); scheme >= 0 {
		start = scheme + len("://")
	}
	rest, subdir, _ := strings.Cut(place[start:], "//")
	return place[:start] + rest, subdir, query
}

// expandGit turns a short form of a repository into its URL, and the folder that follows the repository's name.
func expandGit(place, getter string) (long, subdir string, ok bool) {
	if match := scpForm().FindStringSubmatch(place); match != nil {
		return "ssh://" + match[1] + "/" + match[2], "", true
	}
	if steps := strings.Split(place, "/"); isGitHost(place) && len(steps) >= 3 {
		return "https://" + strings.TrimSuffix(strings.Join(steps[:3], "/"), ".git") + ".git", path.Join(steps[3:]...), true
	}
	return "file://" + place, "", getter == "git" && strings.HasPrefix(place, "/")
}

func gitAddress(u url.URL, subdir, query string) (Address, error) {
	values, err := url.ParseQuery(query)
	ref := values.Get("ref")
	// The depth changes how much history is fetched, and no file.
	unknown := func(name string) bool { return name != "ref" && name != "depth" }
	switch {
	case !slices.Contains([]string{"https", "http", "ssh", "git", "file"}, u.Scheme) || u.Host+u.Path == "":
		return Address{}, errors.New("the URL of a repository starts with https://, http://, ssh://, git:// or file://")
	case values.Has("sshkey"):
		return Address{}, fmt.Errorf("%w, and takes no sshkey. Give the key to ssh itself", ErrUnsupported)
	case err != nil || len(values["ref"]) > 1 || slices.ContainsFunc(lists.Keys(values), unknown):
		return Address{}, errors.New("after the question mark a repository takes one ref, as in ?ref=v1.2.0, and a depth")
	case strings.HasPrefix(ref, "-"):
		return Address{}, errors.New("its ref starts with a hyphen, which git would take for an option")
	case !isRef(ref):
		return Address{}, errors.New("its ref is not the name of a branch, a tag or a commit. Write a plus sign as %2B")
	}
	return Address{Kind: Git, URL: u, Ref: ref}.in(subdir)
}

// isRef leaves out all that git would read as a refspec or as a search through history.
func isRef(ref string) bool {
	return utf8.ValidString(ref) && !strings.ContainsFunc(ref, unicode.IsControl) && !strings.ContainsAny(ref, ` ~^:?*[\`) &&
		!strings.HasPrefix(ref, "+") && !strings.Contains(ref, "..") && !strings.Contains(ref, "@{")
}

func (a Address) in(subdir string) (Address, error) {
	if a.Subdir = path.Clean(strings.TrimLeft(subdir, "/")); !fs.ValidPath(a.Subdir) {
		return Address{}, errors.New("the folder after its double slash leads out of the package")
	}
	return a, nil
}

// Key returns what the lock knows the package by. All the folders of a package share it.
func (a Address) Key() Key {
	a.Subdir = "."
	return Key{Source: a.String(), Constraint: a.Constraint}
}

// String writes the source in full, with the registry's host, and without any credential.
func (a Address) String() string {
	var subdir string
	if a.Subdir != "." {
		subdir = "//" + a.Subdir
	}
	u, query := a.URL, a.URL.RawQuery
	u.User, u.RawQuery = nil, ""
	if u.Scheme == "ssh" && a.URL.User != nil {
		u.User = url.User(a.URL.User.Username())
	}
	switch {
	case a.Kind == Registry:
		return a.Module.String() + subdir
	case a.Kind == Git && a.Ref != "":
		return "git::" + u.String() + subdir + "?ref=" + strings.ReplaceAll(url.QueryEscape(a.Ref), "%2F", "/")
	case a.Kind == Git:
		return "git::" + u.String() + subdir
	case query != "":
		// A query may choose the archive, or be a signature. A digest tells two apart and shows neither.
		return fmt.Sprintf("%s%s%s%.6x", &u, subdir, queryDigest, sha256.Sum256([]byte(query)))
	}
	return u.String() + subdir
}
