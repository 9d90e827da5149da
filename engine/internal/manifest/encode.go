package manifest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
)

// Sort puts instances and objects in an order that depends on their names alone.
func Sort(instances []*Instance) {
	slices.SortFunc(instances, func(a, b *Instance) int {
		return cmp.Or(cmp.Compare(a.Entry, b.Entry), cmp.Compare(a.Key, b.Key))
	})
	for _, instance := range instances {
		slices.SortStableFunc(instance.Objects, func(a, b *Object) int {
			return cmp.Or(cmp.Compare(a.Origin, b.Origin), cmp.Compare(a.Address(), b.Address()))
		})
	}
}

// Encode returns the manifest's text. Each instance and each object has a line
// of its own, so that a diff shows just what changed.
func (m *Manifest) Encode() []byte {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	// Strings, and maps and lists of them, always encode. The end is cut off
	// where more is to follow.
	cut := func(end string) { b.Truncate(b.Len() - len(end)) }

	head := document{version, *m}
	head.Instances = nil
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(head)
	encoder.SetIndent("", "")
	cut("\n}\n")
	b.WriteString(",\n  \"instances\": [")
	for i, instance := range m.Instances {
		b.WriteString(separator(i) + "    ")
		bare := *instance
		bare.Objects = nil
		_ = encoder.Encode(&bare)
		cut("}\n")
		b.WriteString(`,"objects":[`)
		for j, object := range instance.Objects {
			b.WriteString(separator(j) + "      ")
			_ = encoder.Encode(object)
			cut("\n")
		}
		b.WriteString("\n    ]}")
	}
	b.WriteString("\n  ]\n}\n")
	return b.Bytes()
}

func separator(index int) string {
	if index == 0 {
		return "\n"
	}
	return ",\n"
}
