package configs

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/tfexpand/tfexpand/configs/diag"
	"github.com/tfexpand/tfexpand/configs/tffile"
)

// Blocks returns the top-level blocks of one folder, with its override files merged in. It follows no call.
func (l *Loader) Blocks(dir string) ([]*Item, hcl.Diagnostics) {
	l.loading.Lock()
	defer l.loading.Unlock()
	names, err := tffile.List(l.fsys, dir)
	if err != nil {
		return nil, diag.Failure("Cannot read folder", "Reading %s failed: %s.", l.name(dir), cause(err))
	}
	read := l.readFolder(dir, names)
	if read.module == nil {
		return nil, read.diags
	}
	return read.module.blocks, nil
}
