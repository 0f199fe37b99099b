package perfdata

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"tokay/internal/crash"
	"tokay/internal/model/unpack"
)

func TestEveryCutIsRefusedOrSalvaged(t *testing.T) {
	w := busyMachine()
	w.buildID(modeUser, []byte("12345678"), "/bin/tool")
	for _, whole := range [][]byte{w.file(), w.compressed(recordCompressed).file()} {
		kept := 0
		for size := len(magic); size < len(whole); size += 5 {
			_, err := read(t, whole[:size], Options{})
			if !errors.Is(err, unpack.ErrCutOff) {
				t.Fatalf("%d bytes give the error %v", size, err)
			}
			p, salvageErr := read(t, whole[:size], Options{Salvage: true})
			if salvageErr != nil && kept == 0 {
				continue
			}
			if salvageErr != nil || len(listing(p)) < kept {
				t.Fatalf("%d bytes give fewer than %d samples, and the error %v", size, kept, salvageErr)
			}
			wantWarning(t, p, err.Error())
			kept = len(listing(p))
		}
		if kept != 7 {
			t.Errorf("only %d samples were salvaged", kept)
		}
	}
}

func TestRecordingOfAKilledPerf(t *testing.T) {
	const recordsSizeAt = 48
	data := busyMachine().file()
	data = data[:len(data)-sectionSize]
	copy(data[recordsSizeAt:], pack(0))
	_, err := read(t, data, Options{})
	if !errors.Is(err, unpack.ErrCutOff) || !strings.Contains(err.Error(), "perf was killed") {
		t.Errorf("the error is %v", err)
	}
	p := mustRead(t, append(data, make([]byte, 100)...), Options{Salvage: true})
	if len(listing(p)) != 7 {
		t.Errorf("the samples are %q", listing(p))
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	const featuresAt = 72
	withRecords := func(records ...[]byte) []byte {
		return (&writer{events: []testEvent{clockEvent}, records: slices.Concat(records...)}).file()
	}
	folder := busyMachine().file()
	copy(folder[featuresAt:], pack(1<<featureFolder))
	for want, data := range map[string][]byte{
		"big-endian":                    pack([]byte(bigEndianMagic), fileHeaderSize),
		"record --threads":              folder,
		"holds no samples":              newWriter(clockEvent).pipe(),
		"smaller than its own header":   withRecords(pack(uint32(recordSample), uint32(0))),
		"shorter than its fields":       withRecords(packRecord(recordSample, 0, 1, 2, 3, 4, 5, 1<<61)),
		"compressed records cannot be":  withRecords(packRecord(recordCompressed, 0, "this is no zstd stream")),
		"bytes before the first record": pack([]byte(magic), fileHeaderSize, 0, 0, 0, 1<<40, make([]byte, 56)),
		"limit of 10000 events":         newWriter(slices.Repeat([]testEvent{clockEvent}, maxEvents+1)...).pipe(),
	} {
		_, err := read(t, data, Options{Salvage: true})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, and not one with %q", err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	w := busyMachine()
	w.add(at{6, 10, 10}, recordSwitch, miscSwitchOut)
	f.Add(w.file())
	f.Add(w.pipe())
	f.Add(w.compressed(recordCompressed).pipe())
	f.Add(withStackBytes(0xff0fff, 7, 8).file())
	f.Add(fixture(f, "pipe.data.gz")[:6000])
	f.Fuzz(func(t *testing.T, data []byte) {
		_, err := read(t, data, Options{Salvage: true, Binaries: oneBinary{stackPointer: 7}})
		if crash.Find(err) != nil || err != nil && strings.Contains(err.Error(), "inconsistent") {
			t.Fatal(err)
		}
	})
}
