package cli

import (
	"strings"
	"testing"
)

// endless repeats its text for ever.
type endless string

func (e endless) Read(p []byte) (int, error) {
	return copy(p, strings.Repeat(string(e), len(p))), nil
}

func TestEndlessAddressesAreRefused(t *testing.T) {
	for text, want := range map[endless]string{"\x00": "not a list of addresses", "1\n": "over 10000000 addresses"} {
		if _, err := parseAddresses(nil, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}
