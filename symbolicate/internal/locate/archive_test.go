package locate

import (
	"archive/zip"
	"fmt"
	"os"
	"path/filepath"
	"slices"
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

func TestAFolderInAnArchiveHidesTheOtherMembers(t *testing.T) {
	path := filepath.Join(t.TempDir(), "runs.zip")
	file := must(os.Create(path))
	archive := zip.NewWriter(file)
	for _, folder := range []string{"after", "before", "before-2"} {
		symbols := "MODULE Linux x86_64 0123456789ABCDEF0123456789ABCDEF0 app\nPUBLIC 10 0 main\n"
		must(must(archive.Create(folder + "/app.sym")).Write([]byte(symbols)))
	}
	must(0, archive.Close())
	must(0, file.Close())

	for _, inside := range []string{"before", "before/", "before/app.sym"} {
		index := must(new(Catalog).Tree(t.Context(), path+"!/"+inside))
		got := index.SymbolFiles(t.Context())
		if !slices.Equal(got, []string{path + "!/before/app.sym"}) || len(index.Problems) > 0 {
			t.Errorf("%s: got %q, with the problems %q", inside, got, index.Problems)
		}
	}
	missing := must(new(Catalog).Tree(t.Context(), path+"!/later"))
	if len(missing.Problems) != 1 {
		t.Errorf("a folder that is not there has the problems %q", missing.Problems)
	}
}
