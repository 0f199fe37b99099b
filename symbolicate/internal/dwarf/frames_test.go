package dwarf

import (
	"debug/elf"
	"encoding/binary"
	"slices"
	"testing"
)

func TestFramesCoverTheFunctions(t *testing.T) {
	for _, name := range []string{"dwarf2", "x86", "arm64", "ppc64-be", "thumb"} {
		f := openELF(t, samples+name+".so")
		machine := Machine{BigEndian: f.ByteOrder == binary.BigEndian, PointerSize: 4 * uint8(f.Class)}
		frames := DebugFrames(Section{Data: sectionData(f, ".debug_frame")}, machine)
		if s := f.Section(".eh_frame"); s != nil {
			frames = EHFrames(must(s.Data()), s.Addr, machine)
		}
		for _, s := range must(f.Symbols()) {
			want := Frame{Start: s.Value, Size: s.Size}
			if f.Machine == elf.EM_ARM {
				want.Start &^= 1
			}
			if elf.ST_TYPE(s.Info) == elf.STT_FUNC && s.Size > 0 && s.Name[:2] != "__" && !slices.Contains(frames, want) {
				t.Errorf("%s: %s, %+v, is not among %+v", name, s.Name, want, frames)
			}
		}
	}
}

func TestOutermostFrames(t *testing.T) {
	const returnRegister = 16
	record := func(parts ...[]byte) []byte {
		body := slices.Concat(parts...)
		return append([]byte{byte(len(body)), 0, 0, 0}, body...)
	}
	for _, c := range []struct {
		name        string
		common, own []byte
		want        bool
	}{
		{"saved", []byte{cfaOffset | returnRegister, 1}, nil, false},
		{"undefined for all", []byte{cfaUndefined, returnRegister}, nil, true},
		{"undefined after an advance", []byte{cfaOffset | returnRegister, 1}, []byte{0x44, cfaUndefined, returnRegister}, true},
		{"defined again", []byte{cfaUndefined, returnRegister}, []byte{cfaOffset | returnRegister, 1}, false},
		{"another register", nil, []byte{cfaUndefined, 3}, false},
		{"only an operand", nil, []byte{0x0c, cfaUndefined, returnRegister}, false},
	} {
		table := slices.Concat(
			record([]byte{0xff, 0xff, 0xff, 0xff, 1, 0, 1, 0x78, returnRegister}, c.common),
			record([]byte{0, 0, 0, 0, 0x10, 0, 0, 0, 8, 0, 0, 0}, c.own))
		got := DebugFrames(deflated(table), Machine{PointerSize: 4})
		if !slices.Equal(got, []Frame{{0x10, 8, c.want}}) {
			t.Errorf("%s: got %+v", c.name, got)
		}
	}
}
