package evidence

import "testing"

func FuzzFollowsCall(f *testing.F) {
	f.Add([]byte("\xe8\x00\x00\x00\x00\xff\x14\x25\x00\x10\x00\x00"), uint64(0x1000)) // two x86 calls
	f.Add([]byte("\x01\x00\x00\x94\x00\xf0\x00\xf8"), uint64(0))                      // BL in ARM64 and in Thumb
	f.Fuzz(func(t *testing.T, code []byte, start uint64) {
		for arch, decode := range decoders {
			text := Text{decode: decode, parts: []part{{address: start, code: code}}}
			for offset := range uint64(len(code)) {
				text.FollowsCall(start + offset + 1)
			}
			if text.FollowsCall(start) || text.FollowsCall(start+uint64(len(code))+1) {
				t.Errorf("%s: a call ends outside the code", arch)
			}
			InstructionSet(arch, code, start)
		}
	})
}
