package rawjson

import (
	"bytes"
	"math/rand/v2"
	"strconv"
	"strings"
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

func TestIntegersAndTimesAgreeWithStrconv(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for small := range int64(20000) {
		for _, number := range []int64{small, -small, small * 1e4, 1e8 - small, random.Int64N(1e14) >> random.IntN(40)} {
			if got := AppendInt([]byte("["), number); string(got) != "["+strconv.FormatInt(number, 10) {
				t.Fatalf("%d gave %s", number, got)
			}
			ms := float64(max(number, 0)) / 1e6
			want := strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(ms, 'f', 6, 64), "0"), ".")
			if got := AppendTime([]byte("["), ms); string(got) != "["+want {
				t.Fatalf("the time %s gave %s", want, got)
			}
		}
	}
}
