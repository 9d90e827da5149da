package main

import "testing"

func TestEveryBuildHasANumber(t *testing.T) {
	for recorded, want := range map[string]string{
		"v0.3.1": "0.3.1", "v0.3.0-rc.1": "0.3.0-rc.1", "": untagged, "(devel)": untagged,
		"v0.0.0-20260102030405-abcdef123456": untagged + "+abcdef123456", "v0.1.1-0.20260102030405-abcdef123456+dirty": untagged + "+abcdef123456",
	} {
		if got := releaseOf(recorded).String(); got != want {
			t.Errorf("%q is %s, want %s", recorded, got, want)
		}
	}
}

func TestTheLinkersTagIsTheRelease(t *testing.T) {
	config := readYAML[struct{ Builds []struct{ Ldflags []string } }](t, ".goreleaser.yaml")
	wantMatch(t, config.Builds[0].Ldflags[0], `-X main\.tag=\{\{ \.Tag \}\}`)
	tag = "v2.3.4"
	defer func() { tag = "" }()
	wantMatch(t, version(), `^v2\.3\.4 `)
}
