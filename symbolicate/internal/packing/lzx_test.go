package packing

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"tokay/internal/needtest"
)

// codeLike returns noise, x86 calls, runs of one byte, and copies of earlier parts from any distance.
func codeLike(size int) []byte {
	random := rand.New(rand.NewPCG(1, uint64(size)))
	data := []byte("start")
	for len(data) < size {
		switch random.IntN(8) {
		case 0, 1:
			data = binary.LittleEndian.AppendUint64(data, random.Uint64())
		case 2:
			data = append(data, 0xe8)
			data = binary.LittleEndian.AppendUint32(data, uint32(random.IntN(4*size)-2*size))
		case 3:
			data = append(data, bytes.Repeat([]byte{0xe8 + byte(random.IntN(8))}, random.IntN(40))...)
		default:
			from := random.IntN(len(data))
			data = append(data, data[from:min(from+random.IntN(400), len(data))]...)
		}
	}
	return data[:size]
}

type lzxCase struct{ data, cabinet []byte }

var lzxCases = sync.OnceValue(func() map[string]lzxCase {
	cases := map[string]lzxCase{}
	add := func(size, windowBits, translationSize int, kinds ...int) {
		data := codeLike(size)
		name := fmt.Sprintf("%d bytes, window %d, translation %d, blocks %v", size, windowBits, translationSize, kinds)
		cases[name] = lzxCase{data, lzxCabinet(data, windowBits, translationSize, kinds...)}
	}
	for windowBits := 15; windowBits <= 21; windowBits++ {
		size := 1<<windowBits + 200_001
		add(size, windowBits, size, verbatim, aligned, stored, aligned)
	}
	for _, kind := range []int{verbatim, aligned, stored} {
		add(1, 15, 0, kind)
		add(testFrameSize, 15, 0, kind)
		add(testFrameSize+10, 16, 12_000_000, kind)
		add(600_000, 15, 0, kind)
	}
	return cases
})

func TestLZX(t *testing.T) {
	for name, c := range lzxCases() {
		got, err := unpacked(c.cabinet)
		if err != nil || !bytes.Equal(got, c.data) {
			t.Errorf("%s: got %d bytes, and %v", name, len(got), err)
		}
	}
}

// The encoder could share a misreading of the format with the decoder, which another reader would show.
func TestCabextractAcceptsTheLZXEncoder(t *testing.T) {
	needtest.Programs(t, "cabextract")
	path := filepath.Join(t.TempDir(), "test.cab")
	for name, c := range lzxCases() {
		must(0, os.WriteFile(path, c.cabinet, 0o666))
		got, err := exec.Command("cabextract", "--quiet", "--pipe", path).Output()
		if err != nil || !bytes.Equal(got, c.data) {
			t.Errorf("%s: got %d bytes, and %v", name, len(got), err)
		}
	}
}

func TestDamagedLZX(t *testing.T) {
	const firstBlockAt, headerSize = 62, 8
	whole := lzxCabinet(codeLike(3000), 15, 0, aligned)
	frame := whole[firstBlockAt+headerSize:]
	for size := range frame {
		_, err := unpacked(cabinetOfFrames([][]byte{frame[:size]}, 3000, cabinetLZX|15<<8))
		if !errors.Is(err, errCabinet) {
			t.Fatalf("with the frame cut to %d bytes: %v", size, err)
		}
	}
	frame[len(frame)/2] ^= 1
	_, err := unpacked(whole)
	if err == nil || !strings.Contains(err.Error(), "checksum") {
		t.Errorf("with a flipped bit: %v", err)
	}
}

// FuzzLZX wraps its input in a sound cabinet, so that the checksums do not keep it from the decoder.
func FuzzLZX(f *testing.F) {
	const firstFrameAt = 70
	for _, kind := range []int{verbatim, aligned, stored} {
		frame := lzxCabinet(codeLike(900), 15, 900, kind)[firstFrameAt:]
		f.Add(frame, []byte{}, uint16(899), uint8(0))
		full := lzxCabinet(bytes.Repeat([]byte("ab"), testFrameSize/2), 21, 0, kind)[firstFrameAt:]
		f.Add(full, frame, uint16(testFrameSize+899), uint8(6))
	}
	f.Fuzz(func(t *testing.T, first, second []byte, lastIndex uint16, window uint8) {
		size := int(lastIndex) + 1
		method := cabinetLZX | uint16(15+window%7)<<8
		data, err := unpacked(cabinetOfFrames([][]byte{first, second}, size, method))
		if err == nil && len(data) != size {
			t.Errorf("got %d bytes of %d", len(data), size)
		}
	})
}
