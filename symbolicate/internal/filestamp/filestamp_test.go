package filestamp

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func write(t *testing.T, path, text string, modified time.Time) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	if err := os.Chtimes(path, modified, modified); err != nil {
		t.Fatal(err)
	}
}

func TestAStampTellsAReplacementOfTheSameSizeAndTime(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	then := time.Unix(1e9, 0)
	write(t, path, "one", then)
	first := At(path)
	if again := At(path); first == "" || again != first {
		t.Errorf("an unchanged file has the stamps %q and %q", first, again)
	}
	write(t, path+".new", "two", then)
	if err := os.Rename(path+".new", path); err != nil {
		t.Fatal(err)
	}
	if At(path) == first {
		t.Error("the replacement has the same stamp")
	}
}

func TestAFileThatIsJustBeingWrittenHasNoStamp(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	write(t, path, "one", time.Now().Add(coarsestClock/2))
	if stamp := At(path); stamp != "" {
		t.Errorf("got %q", stamp)
	}
}
