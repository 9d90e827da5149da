package configs

import (
	"cmp"
	"fmt"

	"github.com/tfexpand/tfexpand/configs/addrs"
)

var checkSchema = &schema{
	name: "check", labels: []string{"name"},
	blocks: []*schema{
		{name: "assert", args: conditionArgs},
		{name: "data", labels: resourceLabels, args: resourceArgs, blocks: readOnlyBlocks, others: anything, single: true},
	},
}

func (d *decoder) checkBlock(m *Module, block *Item) {
	d.checkName(block.Labels[0], block.Range)
	if block.blocks("assert") == nil {
		d.fail(block.Range, "Missing assert block", "A check block without an assert block checks nothing. Add one.")
	}
	for _, data := range block.blocks("data") {
		r := d.resource(m, data, addrs.Data)
		if repeated := cmp.Or(r.Count, r.ForEach); repeated != nil {
			d.fail(repeated.Range, "Repeated data source in a check", fmt.Sprintf("The data source of a check block cannot have %s. Move it out of the check.", repeated.Name))
		}
		r.Check = block.Labels[0]
		m.Resources = append(m.Resources, r)
	}
	m.Checks = append(m.Checks, block)
}
