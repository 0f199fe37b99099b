package packing

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/ulikunitz/xz"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func unpacked(packed []byte) ([]byte, error) {
	r, err := Unpack(bytes.NewReader(packed), nil)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(r)
}

func gzipped(data []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	must(w.Write(data))
	w.Close()
	return out.Bytes()
}

func xzipped(data []byte) []byte {
	var out bytes.Buffer
	w := must(xz.NewWriter(&out))
	must(w.Write(data))
	w.Close()
	return out.Bytes()
}

// cabinetOf packs as makecab does: each block's dictionary is the block before.
func cabinetOf(data []byte, method uint16, reserve uint8) []byte {
	var head, blocks bytes.Buffer
	write := func(w io.Writer, value any) { must(0, binary.Write(w, binary.LittleEndian, value)) }
	var previous []byte
	for plain := range slices.Chunk(data, 32<<10) {
		packed := bytes.NewBuffer(plain)
		if method == cabinetMSZIP {
			packed = bytes.NewBufferString("CK")
			w := must(flate.NewWriterDict(packed, flate.BestCompression, previous))
			must(w.Write(plain))
			w.Close()
		}
		write(&blocks, cabinetBlock{Packed: uint16(packed.Len()), Plain: uint16(len(plain))})
		write(&blocks, append(make([]byte, reserve), packed.Bytes()...))
		previous = plain
	}
	const filesAt, blocksAt = 36 + 4 + 2 + 8, 36 + 4 + 2 + 8 + 16 + 2
	write(&head, cabinetHeader{FilesAt: filesAt, Folders: 1, Files: 1, Flags: cabinetHasReserve})
	write(&head, cabinetReserve{Header: 2, Block: reserve})
	write(&head, uint16(0))
	write(&head, cabinetFolder{BlocksAt: blocksAt, Method: method})
	write(&head, cabinetFile{Size: uint32(len(data))})
	write(&head, []byte("......a\x00"))
	return slices.Concat([]byte("MSCF"), head.Bytes()[4:], blocks.Bytes())
}

// echoing repeats 20 KB of noise, so that each block refers back into the one before.
func echoing() []byte {
	noise := make([]byte, 20_000)
	must(rand.NewChaCha8([32]byte{}).Read(noise))
	return bytes.Repeat(noise, 6)
}

func TestUnpack(t *testing.T) {
	data := echoing()
	for name, packed := range map[string][]byte{
		"plain":           data,
		"gzip":            gzipped(data),
		"gzip twice":      gzipped(gzipped(data)),
		"gzip members":    append(gzipped(data[:100]), gzipped(data[100:])...),
		"padded gzip":     append(gzipped(data), make([]byte, 511)...),
		"padded xz":       append(xzipped(data), make([]byte, 512)...),
		"xz":              xzipped(data),
		"MSZIP":           cabinetOf(data, cabinetMSZIP, 0),
		"stored cabinet":  cabinetOf(data, cabinetStored, 3),
		"gzipped cabinet": gzipped(cabinetOf(data, cabinetMSZIP, 0)),
	} {
		if got, err := unpacked(packed); err != nil || !bytes.Equal(got, data) {
			t.Errorf("%s: got %d bytes of %d, and %v", name, len(got), len(data), err)
		}
	}
}

// testdata/xul.pd_ is the output of "gcab -c -z xul.pd_ xul.pdb".
func TestCabinetFromGcab(t *testing.T) {
	cabinet := must(os.ReadFile("testdata/xul.pd_"))
	want := must(os.ReadFile("../../../testdata/cases/pe-pdb/symbols/xul.pdb"))
	if got, err := unpacked(cabinet); err != nil || !bytes.Equal(got, want) {
		t.Fatalf("got %d bytes of %d, and %v", len(got), len(want), err)
	}
	for size := len("MSCF"); size < len(cabinet); size += 97 {
		if _, err := unpacked(cabinet[:size]); !errors.Is(err, errCabinet) {
			t.Fatalf("cut to %d bytes: %v", size, err)
		}
	}
	cabinet[len(cabinet)/2] ^= 1
	if _, err := unpacked(cabinet); err == nil || !strings.Contains(err.Error(), "checksum") {
		t.Errorf("with a flipped bit: %v", err)
	}
}

func TestRefusedMethodsAreNamed(t *testing.T) {
	for method, want := range map[uint16]string{
		cabinetQuantum: "Quantum", 9: "unknown method", cabinetLZX | 14<<8: "window", cabinetLZX | 22<<8: "window",
	} {
		_, err := unpacked(cabinetOf([]byte("data"), method, 0))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("method %#x: %v", method, err)
		}
	}
}

func TestBombIsRefusedEarly(t *testing.T) {
	bomb := gzipped(bytes.Repeat(gzipped(make([]byte, 1<<20)), 1000))
	n, err := io.Copy(io.Discard, must(Unpack(bytes.NewReader(bomb), nil)))
	if !errors.Is(err, errTooLarge) || n > 2*allowance {
		t.Errorf("unpacked %d bytes, and %v", n, err)
	}
}

func FuzzCabinet(f *testing.F) {
	text := bytes.Repeat([]byte("MODULE Linux "), 4000)
	f.Add(must(os.ReadFile("testdata/xul.pd_"))[4:])
	f.Add(cabinetOf(text, cabinetMSZIP, 0)[4:])
	f.Add(cabinetOf(text[:100], cabinetStored, 2)[4:])
	f.Fuzz(func(t *testing.T, rest []byte) {
		data, err := unpacked(append([]byte("MSCF"), rest...))
		// Each block takes a header of 8 bytes and gives less than 64 KB.
		if err == nil && len(data) > len(rest)/8<<16 {
			t.Errorf("%d bytes gave %d", len(rest), len(data))
		}
	})
}
