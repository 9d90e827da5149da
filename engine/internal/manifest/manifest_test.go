package manifest

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/tfexpand/tfexpand/configs/addrs"
)

// firstVersion is a manifest that users have committed. It must stay readable.
const firstVersion = `{
  "version": 1,
  "platform": "registry",
  "state": {
    "backend": "s3",
    "key": "apps/shop"
  },
  "files": {
    "buckets.tf": "00ff"
  },
  "copies": {
    "modules/a/run.sh": "ff00"
  },
  "instances": [
    {"entry":"bucket","key":"a","prefix":"bucket_a","file":"buckets.tf","earlier_keys":["b"],"holds_data":true,"cloud_names":{"cloud name":["<a>"]},"objects":[
      {"origin":"module.bucket_a.aws_x.rule[\"a.b\"]","addresses":["aws_x.r"],"guarded":true,"status":"forgotten"},
      {"origin":"module.bucket_a.aws_x.this","addresses":["aws_x.bucket_b","aws_x.bucket_a"],"repeated":true,"main":true}
    ]},
    {"entry":"role","objects":[
      {"addresses":["module.role"],"status":"absent"}
    ]}
  ]
}
`

func TestFirstVersionIsMigratedWhole(t *testing.T) {
	m, err := Parse([]byte(firstVersion))
	if err != nil {
		t.Fatal(err)
	}
	want := strings.NewReplacer(`"version": 1`, `"version": 2`, `"holds_data":true,`, `"holds_data":true,"guards":["aws_x.rule","aws_x.this"],`).Replace(firstVersion)
	if got := string(m.Encode()); got != want || !m.Migrated || m.Modules {
		t.Errorf("got\n%s", got)
	}
	if m, err = Parse([]byte(want)); err != nil || string(m.Encode()) != want || m.Migrated {
		t.Errorf("the second version does not come back as it was: %v", err)
	}
}

func TestLaterVersionIsToldFromDamage(t *testing.T) {
	if _, err := Parse([]byte(`{"version": 3, "instances": "another shape"}`)); !errors.Is(err, ErrNewer) {
		t.Errorf("got %v", err)
	}
}

var damage = map[string]struct{ old, with, says string }{
	"merge conflict":   {`  "files"`, "<<<<<<< HEAD\n", "line 8"},
	"cut short":        {"  ]\n}\n", "", "end of JSON"},
	"two documents":    {"  ]\n}\n", "  ]\n}\n{}", "after top-level"},
	"no version":       {`"version": 1,`, "", "no version"},
	"unknown field":    {`"guarded"`, `"garded"`, "garded"},
	"unknown platform": {`"registry"`, `"other"`, "other"},
	"unknown status":   {`"absent"`, `"lost"`, "lost"},
	"file outside":     {`"buckets.tf":`, `"../buckets.tf":`, "../buckets.tf"},
	"not an address":   {`"aws_x.r"`, `"aws_x.r\n}"`, "not the address"},
	"data source":      {`"aws_x.r"`, `"data.aws_x.r"`, "not the address"},
	"no address":       {`["module.role"]`, `[]`, "no address"},
	"null address":     {`["module.role"]`, `[null]`, "no address"},
	"key on a block":   {`"aws_x.bucket_b"`, `"aws_x.bucket_b[0]"`, "no key"},
	"instance twice":   {`"entry":"role"`, `"entry":"bucket","key":"a"`, "twice"},
	"null instance":    {`"instances": [`, `"instances": [null,`, "null"},
}

func TestDamageIsRefused(t *testing.T) {
	for name, c := range damage {
		if _, err := Parse([]byte(strings.Replace(firstVersion, c.old, c.with, 1))); err == nil || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s: got %v, want %q", name, err, c.says)
		}
	}
}

func TestAddrReadsKeysAsText(t *testing.T) {
	const a Addr = `module.a["x.\"[0]"].module.b[0].aws_x.y["[1]."]`
	for _, c := range [][2]Addr{
		{a.Block(), `module.a["x.\"[0]"].module.b[0].aws_x.y`},
		{a.Root(), `module.a`},
		{a.Unkeyed(), `module.a.module.b.aws_x.y`},
		{a.Unindexed(), `module.a["x.\"[0]"].module.b.aws_x.y["[1]."]`},
		{Addr(a.Type()), `aws_x`},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
	if !a.Within("module.a") || Addr("module.ab").Within("module.a") {
		t.Error("Within does not go by whole names")
	}
}

// FuzzParse checks that whatever is accepted holds only addresses, and can be written and read again.
func FuzzParse(f *testing.F) {
	f.Add([]byte(firstVersion))
	for _, c := range damage {
		f.Add([]byte(strings.Replace(firstVersion, c.old, c.with, 1)))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		m, err := Parse(text)
		if err != nil {
			return
		}
		for _, instance := range m.Instances {
			for _, o := range instance.Objects {
				for _, a := range []Addr{o.Address(), o.Address().Block(), o.Address().Unkeyed()} {
					if _, ok := addrs.Parse(string(a)); !ok {
						t.Fatalf("%q is no address", a)
					}
				}
			}
		}
		Sort(m.Instances)
		written := m.Encode()
		again, err := Parse(written)
		if err != nil {
			t.Fatalf("%v\n%s", err, written)
		}
		if !bytes.Equal(again.Encode(), written) {
			t.Fatalf("%s\nbecomes\n%s", written, again.Encode())
		}
	})
}
