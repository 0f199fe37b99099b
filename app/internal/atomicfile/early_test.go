package atomicfile

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestAFileThatIsSyncedOnTheWayIsWhole(t *testing.T) {
	path, piece := filepath.Join(t.TempDir(), "large"), bytes.Repeat([]byte("0123456789"), earlySyncBytes/10+1)
	if err := os.WriteFile(path, []byte("old"), 0o666); err != nil {
		t.Fatal(err)
	}
	err := Write(path, func(w io.Writer) error {
		_, err := io.Copy(w, io.MultiReader(bytes.NewReader(piece), bytes.NewReader(piece)))
		return err
	})
	if got, _ := os.ReadFile(path); err != nil || !bytes.Equal(got, bytes.Repeat(piece, 2)) {
		t.Fatalf("got %d bytes and the error %v", len(got), err)
	}
}

func TestAFailedEarlySyncFailsTheNextWrite(t *testing.T) {
	writer := earlySyncer{unsynced: earlySyncBytes, running: make(chan error, 1)}
	writer.running <- io.ErrShortWrite
	if _, err := writer.Write(nil); !errors.Is(err, io.ErrShortWrite) {
		t.Fatalf("got the error %v", err)
	}
}
