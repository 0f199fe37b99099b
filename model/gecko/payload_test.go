package gecko

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"
)

// The fast paths for members and stacks must give what decoding each payload whole gives.
func TestPayloadsAgreeWithEncodingJSON(t *testing.T) {
	text := inflated(t, "firefox-esr-153.json.gz")
	var plain struct {
		Threads []struct{ Markers struct{ Data [][]any } }
	}
	if err := json.Unmarshal(text, &plain); err != nil {
		t.Fatal(err)
	}
	m := mustRead(t, string(text)).Threads[0].Markers
	causes := m.Causes
	for row, cells := range plain.Threads[0].Markers.Data {
		if len(cells) < 6 {
			equal(t, "no payload", len(m.Payloads.At(row)), 0)
			continue
		}
		want := cells[5].(map[string]any)
		if stack, found := want["stack"].(map[string]any); found {
			sample := stack["samples"].(map[string]any)["data"].([]any)[0].([]any)
			equal(t, "cause", [2]any{int(causes[0].Row), causes[0].Time}, [2]any{row, sample[1]})
			causes = causes[1:]
			delete(want, "stack")
		}
		var got map[string]any
		if err := json.Unmarshal(m.Payloads.At(row), &got); err != nil || !reflect.DeepEqual(got, want) || typeOf(&m, row) != want["type"] {
			t.Fatalf("row %d: got %s, want %v", row, m.Payloads.At(row), want)
		}
	}
	equal(t, "causes left over", len(causes), 0)
}

// A stack that begins like the last one but ends differently must be parsed afresh.
func TestStackPatternNoticesAChange(t *testing.T) {
	const stack = `{"stack":{"samples":{"data":[[1,2]],"schema":{"stack":0,"time":1}},"tid":7}}`
	swapped := strings.NewReplacer(`"stack":0,"time":1`, `"stack":1,"time":0`, "7", "8").Replace(stack)
	for _, scan := range []func([]byte) *scanner{scanBytes, trickle} {
		var p payloadReader
		s := scan([]byte("[" + stack + "," + stack + "," + swapped + "]"))
		for row := range s.elements() {
			p.read(s, row)
		}
		prints(t, "causes", p.causes, "[{0 1 2 7} {1 1 2 7} {2 2 1 8}]")
	}
}

// Whatever byte lands wherever in a payload, the fast path must do as a scanner does that cannot use it.
func TestPlainMembersAgreeWithThePlainPath(t *testing.T) {
	const payload = `{"type":"Text","a":1.5,"stack":{"samples":{}},"a long name":"a longer value","b":false}`
	for at := 1; at < len(payload); at++ {
		for value := range 256 {
			text := []byte(payload + strings.Repeat(" ", 16))
			text[at] = byte(value)
			read := func(s *scanner) string {
				var p payloadReader
				if p.read(s, 0); s.err != nil {
					return s.err.Error()
				}
				return fmt.Sprint(string(p.payloads.At(0)), p.types, p.names.all, s.offset())
			}
			if fast, plain := read(scanBytes(text)), read(trickle(text)); fast != plain {
				t.Fatalf("%q gave %q, want %q", text, fast, plain)
			}
		}
	}
}
