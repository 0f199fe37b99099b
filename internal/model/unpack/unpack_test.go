package unpack

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"strings"
	"testing"
)

func readWhole(t *testing.T, packed []byte) error {
	t.Helper()
	everyMember := Options{Wanted: func([]byte) bool { return true }}
	content, err := Open(t.Context(), bytes.NewReader(packed), everyMember)
	if err != nil {
		return err
	}
	_, err = content.ReadAll()
	return err
}

func TestDamageIsToldWithoutTheNameOfTheCompression(t *testing.T) {
	const text = "the content"
	var gzipped bytes.Buffer
	stream := gzip.NewWriter(&gzipped)
	_, writeErr := io.WriteString(stream, text)
	err := errors.Join(writeErr, stream.Close())
	if err != nil {
		t.Fatal(err)
	}
	badChecksum := bytes.Clone(gzipped.Bytes())
	badChecksum[len(badChecksum)-8] ^= 1
	badBlock := bytes.Clone(gzipped.Bytes())
	badBlock[10] = 0b111 // RFC 1951 reserves this type of block.

	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	member, err := archive.CreateHeader(&zip.FileHeader{Name: "p.json", Method: zip.Store})
	if err != nil {
		t.Fatal(err)
	}
	_, writeErr = io.WriteString(member, text)
	err = errors.Join(writeErr, archive.Close())
	if err != nil {
		t.Fatal(err)
	}
	badMember := bytes.Replace(zipped.Bytes(), []byte(text), []byte("The content"), 1)

	for name, packed := range map[string][]byte{"checksum": badChecksum, "block": badBlock, "member": badMember} {
		err := readWhole(t, packed)
		if err == nil || !strings.Contains(err.Error(), "the file is damaged") || strings.Contains(err.Error(), "zip") {
			t.Errorf("a bad %s gives: %v", name, err)
		}
	}
}

func TestAnEmptyZipIsKnownAsAZip(t *testing.T) {
	var zipped bytes.Buffer
	err := zip.NewWriter(&zipped).Close()
	if err != nil {
		t.Fatal(err)
	}
	err = readWhole(t, zipped.Bytes())
	if !errors.Is(err, ErrNotProfile) || !strings.Contains(err.Error(), "no file in the zip") {
		t.Errorf("got %v", err)
	}
}

func TestNextCapacityFollowsTheShareThatHasBeenRead(t *testing.T) {
	for _, c := range []struct {
		length, read, size, want int
	}{
		{length: 10, read: 1, size: 100, want: 21},
		{length: 10_000, read: 50, size: 0, want: 20_001},
		{length: 10_000, read: 25, size: 100, want: 44_000},
		{length: 10_000, read: 1, size: 100, want: 160_000},
		{length: 10_000, read: 0, size: 100, want: 160_000},
		{length: 10_000, read: 100, size: 100, want: 12_500},
		{length: 10_000, read: 300, size: 100, want: 12_500},
	} {
		budget := Budget{wholeFileSize: int64(c.size)}
		budget.fileSize.Store(int64(c.read))
		got := budget.NextCapacity(c.length)
		if got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}
