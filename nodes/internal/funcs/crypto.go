package funcs

import (
	"crypto/rsa"
	"hash"

	"github.com/zclconf/go-cty/cty/function"
	"golang.org/x/crypto/ssh"
)

func digest(newHash func() hash.Hash, encode func([]byte) string) func([]byte) string {
	return func(data []byte) string {
		h := newHash()
		h.Write(data)
		return encode(h.Sum(nil))
	}
}

func digestFunc(sum func([]byte) string) Func {
	return text(func(args []string) (string, error) { return sum([]byte(args[0])), nil }, "str")
}

// rsaDecrypt takes PKCS #1, PKCS #8 and OpenSSH keys, where go-cty-funcs takes only the first.
func rsaDecrypt(args []string) (string, error) {
	data, err := fromBase64(args[0])
	if err != nil {
		return "", err
	}
	parsed, err := ssh.ParseRawPrivateKey([]byte(args[1]))
	if err != nil {
		return "", function.NewArgError(1, err)
	}
	key, ok := parsed.(*rsa.PrivateKey)
	if !ok {
		return "", function.NewArgErrorf(1, "the key is not an RSA key")
	}
	data, err = rsa.DecryptPKCS1v15(nil, key, data) //nolint:staticcheck // The language fixes the padding scheme.
	if err != nil {
		return "", err
	}
	return literal(string(data))
}
