package gecko

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// randomObject has strings that are full of braces, quotes and backslashes.
func randomObject(random *rand.Rand, depth int) map[string]any {
	letters := []string{"{", "}", `"`, `\`, "a", "y", "|", "~", "é", "\n", "some plain text"}
	randomText := func() string {
		var text strings.Builder
		for range random.IntN(12) {
			text.WriteString(letters[random.IntN(len(letters))])
		}
		return text.String()
	}
	object := map[string]any{}
	for range random.IntN(4) {
		object[randomText()] = randomText()
		if depth > 0 {
			object[randomText()] = []any{random.IntN(1e9), randomObject(random, depth-1)}
		}
	}
	return object
}

func TestObjectEndAgreesWithTheLengthThatEncodingJSONWrote(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		object, err := json.Marshal(randomObject(random, 3))
		if err != nil {
			t.Fatal(err)
		}
		rest := []byte(string(object) + `,{"next":"}"}]}`)
		var end objectEnd
		total := 0
		for ended := false; !ended && len(rest) > 0; {
			var size int
			size, ended = end.find(rest[:1+random.IntN(len(rest))])
			total += size
			rest = rest[size:]
		}
		if total != len(object) {
			t.Fatalf("found %d bytes, but there are %d in %s", total, len(object), object)
		}
	}
}

// scanThreads returns what the decoder makes of a profile's threads, without building them.
func scanThreads(t *testing.T, text string, workers *threadScanners) string {
	t.Helper()
	ahead := newReadAhead(strings.NewReader(text))
	defer ahead.close()
	d := &decoder{scanner: newScanner(ahead), queue: &buildQueue{}, workers: workers}
	p := d.process(false)
	if workers != nil {
		d.joinWorkers()
	}
	if d.err != nil {
		return d.err.Error()
	}
	var found strings.Builder
	for _, thread := range p.threads {
		fmt.Fprintln(&found, thread.Name, thread.samples, thread.strings)
	}
	return found.String()
}

func TestWorkersScanWhatTheDecoderScansInPlace(t *testing.T) {
	var threads []string
	for i := range 6 {
		rows := strings.Repeat(fmt.Sprintf("[%d,1.5],", i), 3*i) + "[null,2]"
		threads = append(threads, fmt.Sprintf(
			`{"name":"}\\\"{%d","samples":{"schema":{"stack":0,"time":1},"data":[%s]},"stringTable":["{"]}`, i, rows))
	}
	whole := `{"threads":[` + strings.Join(threads, ",") + `]}`
	texts := []string{whole, strings.Replace(whole, "[null,2]", strings.Repeat("[7,8],", chunkSize/2)+"[9,9]", 1)}
	for at := range len(whole) {
		texts = append(texts, whole[:at], whole[:at]+whole[at+1:], whole[:at]+"\x00\x00"+whole[at:])
	}
	for _, text := range texts {
		equal(t, text[:min(len(text), 2000)], scanThreads(t, text, newThreadScanners()), scanThreads(t, text, nil))
	}
}
