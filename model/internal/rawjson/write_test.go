package rawjson

import (
	"bytes"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

func TestAppendStringQuotesAnyByteAnywhereAsJSONTextDoes(t *testing.T) {
	for at := range 19 {
		for value := range 256 {
			text := bytes.Repeat([]byte("a"), 19)
			text[at] = byte(value)
			want, _ := jsontext.AppendQuote([]byte("["), text)
			if got := AppendString([]byte("["), text); !bytes.Equal(got, want) {
				t.Fatalf("got %s, want %s", got, want)
			}
		}
	}
}
