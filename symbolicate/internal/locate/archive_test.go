package locate

import (
	"archive/zip"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func writeArchive(path string, members int, content string) {
	file := must(os.Create(path))
	defer file.Close()
	archive := zip.NewWriter(file)
	for i := range members {
		must(must(archive.Create(fmt.Sprint(i))).Write([]byte(content)))
	}
	must(0, archive.Close())
}

func TestOpeningAMemberCostsNoMoreInALargeArchive(t *testing.T) {
	path := filepath.Join(t.TempDir(), "symbols.zip")
	const members = 1000
	writeArchive(path, members, "content")
	// Reading the directory takes several allocations for each member.
	allocations := testing.AllocsPerRun(5, func() { must(openStored(path + "!/7")).file.Close() })
	if allocations > members/10 {
		t.Errorf("opening one member takes %v allocations", allocations)
	}
}

func TestRewrittenArchiveIsReadAgain(t *testing.T) {
	path := filepath.Join(t.TempDir(), "symbols.zip")
	for _, content := range []string{"old", "the new content"} {
		writeArchive(path, 3, content)
		var loader Loader
		if got := must(loader.Load(t.Context(), path+"!/2")); string(got) != content {
			t.Errorf("got %q, want %q", got, content)
		}
		loader.Close()
	}
}
