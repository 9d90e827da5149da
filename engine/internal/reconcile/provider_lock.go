package reconcile

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/tfexpand/tfexpand/configs"
	"github.com/tfexpand/tfexpand/configs/lists"
	"github.com/tfexpand/tfexpand/configs/tffile"
	"github.com/tfexpand/tfexpand/engine/internal/folder"
	"github.com/tfexpand/tfexpand/engine/internal/tfscan"
	"github.com/tfexpand/tfexpand/engine/plans"
	"github.com/tfexpand/tfexpand/nodes"
)

const lockHeader = "# Written by tfexpand from the platform's provider lock.\n"

// ProviderLock returns the text of the part of a platform's lock that has these providers, or nil if that is empty.
func ProviderLock(platform []configs.LockedProvider, sources []string) []byte {
	return lockText(lockedAmong(platform, sources))
}

func lockedAmong(platform []configs.LockedProvider, sources []string) []configs.LockedProvider {
	return lists.Filter(platform, func(p configs.LockedProvider) bool { return slices.ContainsFunc(sources, p.Is) })
}

func lockText(locked []configs.LockedProvider) []byte {
	if len(locked) == 0 {
		return nil
	}
	text := []byte(lockHeader)
	for _, p := range slices.SortedFunc(slices.Values(locked), func(a, b configs.LockedProvider) int { return strings.Compare(a.Address, b.Address) }) {
		text = fmt.Appendf(text, "\n%s\n", p.Text)
	}
	return text
}

// planProviderLock keeps the folder's lock at the platform's versions, unless the folder has one of its own.
//
// Terraform rewrites the file, header and all, when it adds a checksum or a provider. That does
// not make it the folder's own, and what Terraform has added stays. Another version does.
// Nor does it when OpenTofu renames a provider for its own registry.
func (p *filePlan) planProviderLock(platform []configs.LockedProvider) {
	old, recorded := p.others.Files[configs.ProviderLockFile], p.out.Manifest.Locked
	if p.next.Locked = nil; len(platform) == 0 || old != nil && old.Special {
		return
	}
	written := func(have configs.LockedProvider) string {
		return recorded[lists.Find(have.Addresses(), func(address string) bool { return recorded[address] != "" })]
	}
	var present []configs.LockedProvider
	if old != nil {
		present, _ = configs.ParseProviderLock(configs.ProviderLockFile, old.Data) // Terraform reports a damaged one that stays.
		moved := func(have configs.LockedProvider) bool { return written(have) != "" && written(have) != have.Version }
		if !bytes.Contains(tffile.Normalize(old.Data), []byte(lockHeader)) && (len(recorded) == 0 || slices.ContainsFunc(present, moved)) {
			return
		}
	}

	sources := slices.Clone(p.result.Providers)
	for name, file := range p.out.Own {
		sources = append(sources, tfscan.Providers(name, file.Text)...)
	}
	wanted := lockedAmong(platform, sources)
	p.next.Locked = map[string]string{}
	for _, locked := range wanted {
		p.next.Locked[locked.Address] = locked.Version
	}
	locked := lists.FlatMap(wanted, func(want configs.LockedProvider) []configs.LockedProvider { return blocksFor(want, wanted, present) })
	for _, have := range present {
		added := written(have) == "" && counterpart(have, wanted).Address == ""
		if added && (len(p.out.Own) > 0 || slices.ContainsFunc(sources, have.Is)) {
			locked = append(locked, have)
		}
	}

	switch text := lockText(locked); {
	case old != nil && text == nil:
		p.record(plans.FileChange{Action: plans.Removed, Name: configs.ProviderLockFile, Before: old.Data}, folder.Change{Name: configs.ProviderLockFile, Remove: true})
	case old != nil && bytes.Equal(text, lockText(present)):
		p.put(plans.FileChange{Name: configs.ProviderLockFile}, old, nodes.File{Data: old.Data})
	case text != nil:
		p.put(plans.FileChange{Name: configs.ProviderLockFile}, old, nodes.File{Data: text})
	}
}

// blocksFor returns what the folder's lock gets for one of the platform's blocks: the folder's, if that locks the same.
func blocksFor(want configs.LockedProvider, wanted, present []configs.LockedProvider) []configs.LockedProvider {
	have := counterpart(want, present)
	// Each registry has builds of its own, with other checksums.
	lacks := func(hash string) bool { return have.Address == want.Address && !slices.Contains(have.Hashes, hash) }
	switch {
	case have.Address == "":
	case counterpart(have, wanted).Address != want.Address:
		return nil // The platform locks it in both registries, and the folder uses the other.
	case have.Version == want.Version && !slices.ContainsFunc(want.Hashes, lacks):
		want = have
	}
	return []configs.LockedProvider{want}
}

// counterpart returns a lock's block for a provider, or else that for the same one in the other public registry, or the zero value.
func counterpart(p configs.LockedProvider, lock []configs.LockedProvider) configs.LockedProvider {
	for _, address := range p.Addresses() {
		if i := slices.IndexFunc(lock, func(other configs.LockedProvider) bool { return other.Address == address }); i >= 0 {
			return lock[i]
		}
	}
	return configs.LockedProvider{}
}
