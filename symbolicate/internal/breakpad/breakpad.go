// Package breakpad reads Breakpad's text symbol files.
//
// A file is never parsed whole. One parallel scan finds the records that start a function
// or define a number, and only the functions that hold an asked address are read further.
//
// The format is defined by docs/symbol_files.md in Breakpad's sources.
package breakpad

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"tokay/model"
	"tokay/symbolicate/internal/object"
)

// headerSize is enough for the MODULE and INFO records and the start of the next one.
const headerSize = 4096

// Identify reads the file's MODULE and INFO records.
func Identify(r io.ReaderAt, size int64) ([]object.Info, error) {
	head, err := io.ReadAll(asUTF8(io.NewSectionReader(r, 0, min(size, headerSize))))
	if err != nil {
		return nil, err
	}
	info, err := parseHeader(head)
	if err != nil {
		return nil, err
	}
	return []object.Info{info}, nil
}

// asUTF8 honours a byte-order mark: PowerShell saves a dump as UTF-16.
func asUTF8(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

func parseHeader(text []byte) (object.Info, error) {
	module := recordAt(bytes.TrimLeft(text, blankSpace), 0)
	if !module.eat("MODULE") {
		return object.Info{}, errors.New("not a Breakpad file: it does not start with a MODULE record")
	}
	fromPDB := string(module.word()) == "windows"
	info := object.Info{Format: object.Breakpad, Arch: string(module.word())}
	id := strings.ToUpper(strings.ReplaceAll(string(module.word()), "-", ""))
	if strings.Trim(id, "0") != "" {
		info.ID = id
	}
	info.Name = module.text()
	for line := range bytes.Lines(text) {
		switch r := recordAt(line, 0); {
		case r.eat("INFO") && r.eat("CODE_ID"):
			info.CodeID = strings.ToLower(string(r.word()))
		case r.eat("FILE") || r.eat("INLINE_ORIGIN"):
			info.Detail = object.DebugInfo
		case r.eat("FUNC") || fromPDB && r.eat("PUBLIC"): // a PDB's publics go far beyond the exports
			info.Detail = max(info.Detail, object.SymbolTable)
		case r.eat("PUBLIC"):
			info.Detail = max(info.Detail, object.Exports)
		}
	}
	return info, nil
}

type file struct {
	info object.Info
	text []byte

	mu    sync.Mutex
	index *index // made by the first Lookup that is not cancelled
}

// Open reads the header. The rest waits for the first Lookup.
func Open(source object.Source) (object.File, error) {
	text := source.Data
	infos, err := Identify(bytes.NewReader(text), int64(len(text)))
	if err != nil {
		return nil, err
	}
	if hasByteOrderMark(text) {
		text, err = io.ReadAll(asUTF8(bytes.NewReader(text)))
		if err != nil {
			return nil, err
		}
	}
	return &file{info: infos[0], text: text}, nil
}

func (f *file) Info() object.Info { return f.info }

func (f *file) indexed(ctx context.Context) (_ *index, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.index == nil {
		f.index, err = scan(ctx, f.text, chunkSize)
	}
	return f.index, err
}

func (f *file) Lookup(ctx context.Context, addresses []uint64) (object.Answer, error) {
	index, err := f.indexed(ctx)
	if err != nil {
		return object.Answer{}, err
	}
	answer := object.Answer{
		Locations: make([]model.Location, len(addresses)),
		Symbols:   len(index.functions) + len(index.publics),
	}
	for i, address := range addresses {
		answer.Locations[i].Address = address
	}
	groups := index.group(answer.Locations)
	err = object.Parallel(ctx, len(groups), func(i int) error {
		groups[i].damaged = index.describe(groups[i])
		return nil
	})
	for i, location := range answer.Locations {
		isBehindPublic := location.HasFunc && location.FuncSize == 0 && location.Address != location.FuncStart
		if isBehindPublic {
			answer.SetNote(i, object.Note{EndIsGuessed: true})
		}
	}
	damaged := index.damaged
	for _, g := range groups {
		damaged += g.damaged
	}
	if damaged > 0 {
		answer.Problems = []string{fmt.Sprintf("Damaged records were skipped: %d.", damaged)}
	}
	if !bytes.HasSuffix(f.text, []byte("\n")) {
		answer.Problems = append(answer.Problems,
			"The symbol file ends within a line. If it was cut off, names may be missing or wrong.")
	}
	return answer, err
}
