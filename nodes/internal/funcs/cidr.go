package funcs

import (
	"errors"
	"math/big"
	"net"
	"net/netip"
	"slices"
	"strings"

	"github.com/apparentlymart/go-cidr/cidr"
	ctycidr "github.com/hashicorp/go-cty-funcs/cidr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/gocty"
)

// trimZeros drops the leading zeros of each field of an address. Terraform reads 010 as ten,
// where Go refuses it.
func trimZeros(address string) string {
	const separators = ".:/"
	var b strings.Builder
	atStart := true
	for i := range len(address) {
		c := address[i]
		if atStart && c == '0' && i+1 < len(address) && strings.IndexByte(separators, address[i+1]) < 0 {
			continue
		}
		b.WriteByte(c)
		atStart = strings.IndexByte(separators, c) >= 0
	}
	return b.String()
}

func parsePrefix(s string, arg int) (netip.Prefix, error) {
	prefix, err := netip.ParsePrefix(trimZeros(s))
	if err != nil {
		return prefix, function.NewArgErrorf(arg, "%q is not a network in CIDR notation, such as 10.0.0.0/16", s)
	}
	if prefix.Addr().Is4In6() {
		return prefix, ErrLate // the binaries treat these partly as IPv4 and partly as IPv6
	}
	return prefix.Masked(), nil
}

func network(prefix netip.Prefix) *net.IPNet {
	return &net.IPNet{IP: prefix.Addr().AsSlice(), Mask: net.CIDRMask(prefix.Bits(), prefix.Addr().BitLen())}
}

func wholeNumber(args []cty.Value, arg int) (*big.Int, error) {
	if err := CheckNumber(args[arg]); err != nil {
		return nil, err
	}
	n, accuracy := args[arg].AsBigFloat().Int(nil)
	if accuracy != big.Exact {
		return nil, function.NewArgErrorf(arg, "it must be a whole number")
	}
	return n, nil
}

func cidrHost(args []cty.Value) (cty.Value, error) {
	prefix, err := parsePrefix(args[0].AsString(), 0)
	if err != nil {
		return cty.NilVal, err
	}
	number, err := wholeNumber(args, 1)
	if err != nil {
		return cty.NilVal, err
	}
	ip, err := cidr.HostBig(network(prefix), number)
	if err != nil {
		return cty.NilVal, err
	}
	return cty.StringVal(ip.String()), nil
}

func cidrNetmask(args []string) (string, error) {
	prefix, err := parsePrefix(args[0], 0)
	if err != nil {
		return "", err
	}
	if !prefix.Addr().Is4() {
		return "", function.NewArgErrorf(0, "only an IPv4 network has a netmask")
	}
	return net.IP(network(prefix).Mask).String(), nil
}

func cidrSubnet(args []cty.Value) (cty.Value, error) {
	prefix, err := parsePrefix(args[0].AsString(), 0)
	if err != nil {
		return cty.NilVal, err
	}
	var bits int
	if err := gocty.FromCtyValue(args[1], &bits); err != nil {
		return cty.NilVal, function.NewArgError(1, err)
	}
	if bits > prefix.Addr().BitLen() {
		return cty.NilVal, function.NewArgErrorf(1, "an address has only %d bits", prefix.Addr().BitLen())
	}
	number, err := wholeNumber(args, 2)
	if err != nil {
		return cty.NilVal, err
	}
	subnet, err := cidr.SubnetBig(network(prefix), bits, number)
	if err != nil {
		return cty.NilVal, err
	}
	return cty.StringVal(subnet.String()), nil
}

func cidrSubnetsFunc() Func {
	returns := cty.List(cty.String)
	return Func{Returns: returns, Function: function.New(&function.Spec{
		Params:       ctycidr.SubnetsFunc.Params(),
		VarParam:     ctycidr.SubnetsFunc.VarParam(),
		Type:         function.StaticReturnType(returns),
		RefineResult: notNull,
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			prefix, err := parsePrefix(args[0].AsString(), 0)
			if err != nil {
				return cty.NilVal, err
			}
			if prefix.Addr().Is6() && slices.ContainsFunc(args[1:], func(bits cty.Value) bool { return float(bits) > 32 }) {
				return cty.NilVal, ErrLate // not every binary adds more than 32 bits
			}
			return ctycidr.Subnets(cty.StringVal(prefix.String()), args[1:]...)
		},
	})}
}

func cidrContains(args []cty.Value) (cty.Value, error) {
	outer, err := parsePrefix(args[0].AsString(), 0)
	if err != nil {
		return cty.NilVal, err
	}
	s := args[1].AsString()
	if address, err := netip.ParseAddr(trimZeros(s)); err == nil && address.Zone() == "" {
		s = netip.PrefixFrom(address, address.BitLen()).String()
	}
	inner, err := parsePrefix(s, 1)
	if err != nil {
		return cty.NilVal, err
	}
	if outer.Addr().Is4() != inner.Addr().Is4() {
		return cty.NilVal, errors.New("one argument is IPv4 and the other is IPv6")
	}
	return cty.BoolVal(outer.Bits() <= inner.Bits() && outer.Contains(inner.Addr())), nil
}
