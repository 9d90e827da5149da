package configs

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/internal/syntax"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/tffile"
)

// ProviderLockFile is where Terraform records the versions and checksums of a root module's providers.
const ProviderLockFile = ".terraform.lock.hcl"

// LockedProvider is one block of a provider lock.
type LockedProvider struct {
	// Address has the registry's host, and is in lower case.
	Address, Version string
	Hashes           []string
	// Text is the whole block.
	Text []byte
}

// Is reports whether a provider's source means this one. One without a host means that of either public registry.
func (p LockedProvider) Is(source string) bool {
	return p.Address == source || WithoutDefaultHost(p.Address) == source
}

// Addresses returns its address and, for a provider in a public registry, that in the other one.
func (p LockedProvider) Addresses() []string {
	if source := WithoutDefaultHost(p.Address); source != p.Address {
		return lists.Distinct([]string{p.Address, terraformRegistry + source, tofuRegistry + source})
	}
	return []string{p.Address}
}

// ProviderLock reads the provider lock at the top of the loader's file system. It is empty if there is none.
func (l *Loader) ProviderLock() ([]LockedProvider, hcl.Diagnostics) {
	name := l.name(ProviderLockFile)
	src, err := l.readBytes(ProviderLockFile)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, diag.Failure("Cannot read file", "Reading %s failed: %s.", name, cause(err))
	}
	l.AddSource(name, src)
	return ParseProviderLock(name, src)
}

// ParseProviderLock reads a provider lock. Name is what diagnostics call it.
func ParseProviderLock(name string, src []byte) (locked []LockedProvider, diags hcl.Diagnostics) {
	src = tffile.Normalize(src)
	body, diags := syntax.Config(src, name, hcl.InitialPos)
	if diags.HasErrors() {
		return nil, diags
	}
	var file struct {
		Providers []struct {
			Address string   `hcl:"address,label"`
			Version string   `hcl:"version"`
			Hashes  []string `hcl:"hashes,optional"`
			Rest    hcl.Body `hcl:",remain"`
		} `hcl:"provider,block"`
		Rest hcl.Body `hcl:",remain"`
	}
	if diags = gohcl.DecodeBody(body, nil, &file); diags.HasErrors() {
		return nil, diags
	}
	for i, block := range lists.Filter(body.Blocks, func(b *hclsyntax.Block) bool { return b.Type == "provider" }) {
		p := file.Providers[i]
		address := strings.ToLower(p.Address)
		if strings.Count(address, "/") != 2 || slices.ContainsFunc(locked, func(other LockedProvider) bool { return other.Address == address }) {
			return nil, diags.Append(diag.Error(block.LabelRanges[0], "Invalid provider lock",
				`Each provider must have one block, named HOST/NAMESPACE/TYPE. Make the file again with "terraform providers lock".`))
		}
		locked = append(locked, LockedProvider{address, p.Version, p.Hashes, block.Range().SliceBytes(src)})
	}
	return locked, diags
}
