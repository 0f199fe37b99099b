package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestDeepStackPrintsInLinearSpace(t *testing.T) {
	const depth = 30000
	stacks := []string{"[null,0]"}
	for parent := range depth - 1 {
		stacks = append(stacks, fmt.Sprintf("[%d,0]", parent))
	}
	path := filepath.Join(t.TempDir(), "deep.json")
	profile := fmt.Sprintf(`{"meta":{"version":36,"interval":1},"libs":[],"threads":[{"name":"T","stringTable":["f"],
		"frameTable":{"schema":{"location":0},"data":[[0]]},"stackTable":{"schema":{"prefix":0,"frame":1},"data":[%s]},
		"samples":{"schema":{"stack":0,"time":1},"data":[[%d,0]]}}]}`, strings.Join(stacks, ","), depth-1)
	if err := os.WriteFile(path, []byte(profile), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, direction := range []string{"--invert=false", "--invert"} {
		text := tokay(t, "tree", path, direction)
		if lines := strings.Count(text, "\n"); lines != depth+1 || len(text) > 275*depth {
			t.Errorf("%s: %d lines in %d bytes", direction, lines, len(text))
		}
		if got := tokay(t, "tree", path, direction, "--format", "folded"); got != strings.Repeat("f;", depth-1)+"f 1\n" {
			t.Errorf("%s: the folded stack has %d bytes", direction, len(got))
		}
		if got := tokay(t, "tree", path, direction, "--format", "json"); strings.Count(got, "{") != depth || strings.Count(got, "}") != depth {
			t.Errorf("%s: the JSON is not %d nodes", direction, depth)
		}
	}
}

func TestEscapedJSONStillMeansTheSame(t *testing.T) {
	const name = "a\x1b[2J\x7f\u009b\u202e größe \U000E0001"
	quoted := appendQuoted([]byte("größe"), name)[len("größe"):]
	var got string
	if err := json.Unmarshal(quoted, &got); err != nil || got != name {
		t.Errorf("%s reads as %q (%v)", quoted, got, err)
	}
	if want := `"a\u001b[2J\u007f\u009b\u202e größe \udb40\udc01"`; string(quoted) != want {
		t.Errorf("got %s, want %s", quoted, want)
	}
}
