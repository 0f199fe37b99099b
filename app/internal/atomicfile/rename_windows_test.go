package atomicfile

import (
	"errors"
	"os"
	"testing"
)

func TestAFileThatStaysOpenIsKeptAndTheErrorSaysWhy(t *testing.T) {
	path := oldFile(t)
	reader, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	err = Write(path, writing("new", nil))
	if !errors.Is(err, errInUse) {
		t.Errorf("got %v", err)
	}
	expectOnly(t, path, "old")
}
