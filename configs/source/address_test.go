package source

import (
	"io/fs"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	tfaddr "github.com/hashicorp/terraform-registry-address"
)

// accepted has each form of a source, with its full spelling.
var accepted = map[string]string{
	"acme/net/aws": string(tfaddr.DefaultModuleRegistryHost) + "/acme/net/aws",
	"Example.COM:8443/acme/net/aws//modules/vpc/":        "example.com:8443/acme/net/aws//modules/vpc",
	"git::https://example.com/a.git//m?depth=1&ref=v1.2": "git::https://example.com/a.git//m?ref=v1.2",
	"git::https://example.com/a.git?ref=tags/1.0%2Bb":    "git::https://example.com/a.git?ref=tags/1.0%2Bb",
	"git::https://me:hunter2@example.com/a.git":          "git::https://example.com/a.git",
	"git::https://hunter2@example.com/a.git":             "git::https://example.com/a.git",
	"git::ssh://git:hunter2@example.com:22/a.git":        "git::ssh://git@example.com:22/a.git",
	"git@example.com:acme/a.git//m?ref=main":             "git::ssh://git@example.com/acme/a.git//m?ref=main",
	"git::git@example.com:acme/a.git":                    "git::ssh://git@example.com/acme/a.git",
	"github.com/acme/a/modules//m?ref=v1":                "git::https://github.com/acme/a.git//modules/m?ref=v1",
	"git::bitbucket.org/acme/a.git":                      "git::https://bitbucket.org/acme/a.git",
	"git::file:///srv/lib//m?ref=v1":                     "git::file:///srv/lib//m?ref=v1",
	"git::/srv/lib":                                      "git::file:///srv/lib",
	"https://me:hunter2@example.com/a.tar.gz//*/m":       "https://example.com/a.tar.gz//*/m",
	"https://example.com/a.zip?token=hunter2":            "https://example.com/a.zip#query-",
}

// refused has sources with a part of their errors.
var refused = map[string]string{
	"git::https://example.com/a.git?ref=--upload-pack=x": "ref starts with a hyphen",
	"git::https://example.com/a.git?ref=%2Dq":            "ref starts with a hyphen",
	"git::https://example.com/a.git?ref=a:refs/heads/b":  "not the name of a branch",
	"git::https://example.com/a.git?ref=main~1":          "not the name of a branch",
	"git::https://example.com/a.git?rev=v1":              "takes one ref",
	"git::https://example.com/a.git?ref=a&ref=b":         "takes one ref",
	"git::ssh://example.com/a.git?sshkey=hunter2":        "takes no sshkey",
	"git::ssh://-oProxyCommand=x/a.git":                  "starts with a hyphen",
	"git::ext::sh":                                       "no valid URL",
	"git::ftp://example.com/a.git":                       "starts with https://",
	"git::https://me:hunter2/x@example.com/a.git":        "no valid URL",
	"git::https://me:a hunter2@example.com/a.git":        "no valid URL",
	"me:hunter2@example.com/a.git":                       "NAMESPACE/NAME/SYSTEM",
	"git::https://example.com/a.git//../b":               "leads out of the package",
	"acme/net/aws//..":                                   "leads out of the package",
	"http://example.com/a.zip":                           "an https address",
	"s3::https://example.com/a.zip":                      "not from s3::",
	"acme/net":                                           "NAMESPACE/NAME/SYSTEM",
	"./modules/net":                                      "path of a folder",
	"git::https://example.com/a.git\n":                   "line break",
}

func TestParse(t *testing.T) {
	at := hcl.Range{Filename: "registry.yaml", Start: hcl.Pos{Line: 4}}
	for text, want := range accepted {
		a, diags := Parse(text, "", at)
		if got := strings.TrimRight(a.String(), "0123456789abcdef"); diags != nil || a.String() != want && got != want || !IsRemote(text) || a.Key().Kind() != a.Kind {
			t.Errorf("%s is %s, want %s: %v", text, a, want, diags)
		}
	}
	for text, want := range refused {
		if _, diags := Parse(text, "", at); len(diags) != 1 || !strings.Contains(diags[0].Detail, want) || *diags[0].Subject != at || strings.Contains(diags.Error(), "hunter2") {
			t.Errorf("%s gives %v, want %q", text, diags, want)
		}
	}
	for text, version := range map[string]string{"acme/net/aws": "latest", "github.com/acme/a": "1.0.0"} {
		if _, diags := Parse(text, version, at); !diags.HasErrors() {
			t.Errorf("%s takes the version %s", text, version)
		}
	}
}

func TestFoldersAreNotRemote(t *testing.T) {
	for _, text := range []string{"", "embedded", "v1", "platforms/aws", ".platform", "./a/b/c", "../a/b/c", "/a/b/c", `C:\platform`, "C:/a/b", "a/b/c/d"} {
		if IsRemote(text) {
			t.Errorf("%q is taken for remote", text)
		}
	}
}

func TestNewest(t *testing.T) {
	versions := []string{"1.9.0", "v1.10.0", "2.0.0+a", "2.0.0+b", "2.1.0-rc.1", "nightly"}
	for text, want := range map[string]string{
		"": "2.0.0+a", "~>1.0": "v1.10.0", "= 1.9": "1.9.0", "2.0.0+b": "2.0.0+b", "> 3": "",
		"2.1.0-rc.1": "2.1.0-rc.1", "=v2.1.0-rc.1": "2.1.0-rc.1", ">= 2.1.0-rc.1": "", "!= 2.0.0": "v1.10.0",
	} {
		if c, err := parseConstraint(text); err != nil || c.Newest(versions) != want {
			t.Errorf("%q chooses %q, want %q: %v", text, c.Newest(versions), want, err)
		}
	}
	if c, _ := parseConstraint(" ~>1.0,!=  1.2.0"); c != "~> 1.0, != 1.2.0" {
		t.Errorf("the spelling is %q", c)
	}
}

func TestRedact(t *testing.T) {
	for _, sources := range []map[string]string{accepted, refused} {
		for text := range sources {
			got := Redact(`{id: a, source: "` + text + `"}`)
			if strings.Contains(got, "hunter2") || !strings.Contains(text, "hunter2") && !strings.Contains(text, "rev=") && !strings.Contains(got, text) {
				t.Errorf("%s is shown as %s", text, got)
			}
		}
	}
	if text := `x = var.a/2>1?var.b:"me@example.com"`; !strings.Contains(Redact(text), "me@example.com") {
		t.Errorf("%s is shown as %s", text, Redact(text))
	}
}

func FuzzParse(f *testing.F) {
	for _, sources := range []map[string]string{accepted, refused} {
		for text := range sources {
			f.Add(text, "")
		}
	}
	f.Add("acme/net/aws", "~> 1.0, != 1.2.0-rc.1")
	f.Fuzz(func(t *testing.T, text, version string) {
		a, diags := Parse(text, version, hcl.Range{})
		if diags.HasErrors() {
			return
		}
		key := a.Key()
		if !IsRemote(text) || !fs.ValidPath(a.Subdir) || strings.HasPrefix(a.Ref, "-") || key.Kind() != a.Kind || strings.ContainsAny(key.Name(), `./\:`) {
			t.Fatalf("%q gives %#v", text, a)
		}
		if a.URL.RawQuery != "" {
			return // The key has only a digest of it.
		}
		again, diags := Parse(key.Source, string(key.Constraint), hcl.Range{})
		if _, hasPassword := again.URL.User.Password(); diags.HasErrors() || again.Key() != key || hasPassword {
			t.Fatalf("%q has the key %q, which reads as %q: %v", text, key, again.Key(), diags)
		}
	})
}
