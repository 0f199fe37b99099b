package gecko

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"tokay/internal/model/unpack"
	"tokay/internal/placeholder"
	"tokay/model"
)

// SidecarPath returns where samply would have put the names for a profile.
func SidecarPath(profilePath string) string {
	return strings.TrimSuffix(profilePath, filepath.Ext(profilePath)) + ".syms.json"
}

// sidecar is samply's .syms.json: the names of exactly the addresses in one profile.
type sidecar struct {
	Strings []string     `json:"string_table"`
	Libs    []sidecarLib `json:"data"`
}

type sidecarLib struct {
	ID      string          `json:"debug_id"`
	Symbols []sidecarSymbol `json:"symbol_table"`
	Known   [][2]uint64     `json:"known_addresses"` // an address and its row of Symbols
}

type sidecarSymbol struct {
	Start  uint64 `json:"rva"`
	Size   uint64 `json:"size"`
	Name   uint64 `json:"symbol"`
	Frames []struct {
		Function *uint64 `json:"function"`
		File     *uint64 `json:"file"`
		Line     uint32  `json:"line"`
	} `json:"frames"` // innermost first

	calls []model.Call // made once, for all the addresses that have this row
}

// applySidecar names the addresses that have no name yet. A bad sidecar costs only those names.
func applySidecar(p *model.Profile, open func() (io.ReadCloser, error), budget *unpack.Budget) {
	names, err := readSidecar(open, budget)
	if err != nil {
		if !errors.Is(err, fs.ErrNotExist) {
			p.Warnings = append(p.Warnings, fmt.Sprintf("the .syms.json file beside the profile was not used: %v", err))
		}
		return
	}
	byID := map[string]*sidecarLib{}
	for i := range names.Libs {
		byID[normalID(names.Libs[i].ID)] = &names.Libs[i]
	}
	for i := range p.Libs {
		if lib := &p.Libs[i]; lib.ID != "" && byID[lib.ID] != nil {
			names.nameLib(lib, byID[lib.ID])
		}
	}
}

func readSidecar(open func() (io.ReadCloser, error), budget *unpack.Budget) (*sidecar, error) {
	file, err := open()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var names sidecar
	text := budgetedJSON{unpack.DecodeText(io.LimitReader(file, unpack.MaxHeld)), budget}
	if err := json.UnmarshalRead(text, &names, jsontext.AllowInvalidUTF8(true)); err != nil {
		return nil, err
	}
	return &names, nil
}

func (s *sidecar) nameLib(lib *model.Lib, from *sidecarLib) {
	rows := make(map[uint64]uint64, len(from.Known))
	for _, known := range from.Known {
		rows[known[0]] = known[1]
	}
	for i, address := range lib.Addresses {
		row, found := rows[address.Guess()]
		if !found || row >= uint64(len(from.Symbols)) {
			continue
		}
		if lib.Saved == nil {
			lib.Saved = unnamed(lib.Addresses)
		}
		l := &lib.Saved.Locations[i]
		if l.Calls != nil {
			continue
		}
		symbol := &from.Symbols[row]
		if symbol.calls == nil {
			symbol.calls = s.calls(symbol)
		}
		l.HasFunc = true
		l.FuncStart = symbol.Start
		l.FuncSize = symbol.Size
		l.Calls = symbol.calls
	}
}

func unnamed(addresses []model.Address) *model.LibNames {
	names := &model.LibNames{Locations: make([]model.Location, len(addresses))}
	for i, address := range addresses {
		names.Locations[i].Address = address.Guess()
	}
	return names
}

func (s *sidecar) text(index *uint64) string {
	if index == nil || *index >= uint64(len(s.Strings)) {
		return ""
	}
	return s.Strings[*index]
}

func (s *sidecar) calls(symbol *sidecarSymbol) []model.Call {
	name := s.text(&symbol.Name)
	if placeholder.Is(name, symbol.Start) {
		return nil
	}
	calls := []model.Call{{Name: name, RawName: name}}
	for depth, frame := range slices.Backward(symbol.Frames[:min(len(symbol.Frames), maxInlined)]) {
		if inlined := s.text(frame.Function); depth < len(symbol.Frames)-1 {
			inlined = cmp.Or(inlined, "<inlined>")
			calls = append(calls, model.Call{Name: inlined, RawName: inlined})
		}
		call := &calls[len(calls)-1]
		call.File, call.Line = s.text(frame.File), position(float64(frame.Line))
	}
	return calls
}
