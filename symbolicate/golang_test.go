package symbolicate

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"tokay/internal/needtest"
)

func buildLedger(t *testing.T, system, linkerFlags string) string {
	t.Helper()
	needtest.Programs(t, "go")
	path := filepath.Join(t.TempDir(), "ledger")
	build := exec.CommandContext(t.Context(), "go", "build", "-ldflags="+linkerFlags, "-o", path, "./testdata/ledger")
	build.Env = append(os.Environ(), "GOOS="+system, "GOARCH=amd64", "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return path
}

func TestStrippedGoProgramAgreesWithItsDWARF(t *testing.T) {
	var addresses []uint64
	for address := uint64(0x1000); address < 0x90000; address += 7 {
		addresses = append(addresses, address)
	}
	for _, system := range []string{"linux", "darwin", "windows"} {
		t.Run(system, func(t *testing.T) {
			want, _, err := Lookup(t.Context(), buildLedger(t, system, ""), "", addresses)
			must(0, err)
			got, problems, err := Lookup(t.Context(), buildLedger(t, system, "-s -w"), "", addresses)
			must(0, err)
			wantEqual(t, len(problems), 0)
			sawClone := false
			for i, described := range want {
				if len(described.Calls) == 0 || described.Calls[0].Line == 0 {
					continue
				}
				if len(got[i].Calls) != 1 {
					t.Fatalf("%#x has no name, want %+v", addresses[i], described)
				}
				call, innermost := got[i].Calls[0], described.Calls[len(described.Calls)-1]
				if got[i].FuncStart != described.FuncStart || call.Line != 0 && call.Line != innermost.Line {
					t.Fatalf("got %+v, want %+v", got[i], described)
				}
				if call.Name == "main.(*ledger).clone" {
					sawClone = true
					wantEqual(t, []string{described.Calls[0].Name, filepath.Base(call.File)}, []string{call.Name, "main.go"})
				}
			}
			wantEqual(t, sawClone, true)
		})
	}
}
