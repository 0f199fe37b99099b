package app

import (
	"bytes"
	"debug/elf"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/pprof/profile"

	"tokay/model"
)

func TestBareAddressesOfPprofAreNamedFromTheBinary(t *testing.T) {
	folder := "../testdata/cases/c-names/symbols"
	paths, _ := filepath.Glob(filepath.Join(folder, "*"))
	binary, err := elf.Open(paths[0])
	if err != nil {
		t.Fatal(err)
	}
	defer binary.Close()
	symbols, _ := binary.Symbols()
	function := symbols[slices.IndexFunc(symbols, func(s elf.Symbol) bool {
		return elf.ST_TYPE(s.Info) == elf.STT_FUNC && s.Size > 1
	})]
	code := binary.Progs[slices.IndexFunc(binary.Progs, func(p *elf.Prog) bool { return p.Flags&elf.PF_X != 0 })]
	note, _ := binary.Section(".note.gnu.build-id").Data()

	const start, noteHeader = 0x7f0000000000, 16
	mapping := &profile.Mapping{
		ID: 1, Start: start, Limit: start + code.Memsz, Offset: code.Off,
		File: "/elsewhere/renamed.so", BuildID: hex.EncodeToString(note[noteHeader:]),
	}
	locations := []*profile.Location{{ID: 1, Mapping: mapping, Address: start + function.Value - code.Vaddr}}
	recorded := &profile.Profile{
		SampleType: []*profile.ValueType{{Type: "cpu", Unit: "nanoseconds"}},
		Sample:     []*profile.Sample{{Location: locations, Value: []int64{1}}},
		Mapping:    []*profile.Mapping{mapping},
		Location:   locations,
	}
	var file bytes.Buffer
	path := filepath.Join(t.TempDir(), "cpu")
	err = errors.Join(recorded.Write(&file), os.WriteFile(path, file.Bytes(), 0o600))
	if err != nil {
		t.Fatal(err)
	}

	var options Options
	options.Symbols.Paths = []string{folder}
	doc, err := Open(t.Context(), Input{Path: path}, options)
	if err != nil {
		t.Fatal(err)
	}
	defer doc.Close()
	err = doc.Start(nil)
	if err != nil {
		t.Fatal(err)
	}
	snapshot, err := doc.Wait(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	result := snapshot.Libraries[0].Result
	if result.Names == nil || !slices.ContainsFunc(result.Names.Locations[0].Calls, func(call model.Call) bool {
		return call.Name == function.Name
	}) {
		t.Errorf("%s got the status %s and the names %+v", function.Name, result.Status, result.Names)
	}
}
