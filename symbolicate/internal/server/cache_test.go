package server

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"tokay/symbolicate/internal/locate"
)

// sendUnframed answers with no length, and marks the end only by closing the connection.
func sendUnframed(w http.ResponseWriter, body []byte) {
	conn, _, err := w.(http.Hijacker).Hijack()
	must(0, err)
	defer conn.Close()
	_, _ = conn.Write(append([]byte("HTTP/1.0 200 OK\r\n\r\n"), body...))
}

func moduleOfFile(t *testing.T, name, path string) locate.Module {
	info := must(locate.Identify(t.Context(), path))[0]
	return locate.Module{Name: name, ID: info.ID, CodeID: info.CodeID}
}

func TestCutOffDownloadOfAnyFormatIsNotKept(t *testing.T) {
	for _, path := range []string{
		"dwarf5/symbols/libxul.so", "oso/symbols/XUL", "pe-pdb/symbols/xul.dll", "pe-pdb/symbols/xul.pdb",
		"breakpad-sym/symbols" + symPath,
	} {
		whole := must(os.ReadFile(cases + path))
		module := moduleOfFile(t, "lib", cases+path)
		packed := gzipped(whole)
		for _, cut := range [][]byte{bytes.TrimRight(whole[:len(whole)*2/3], "\n"), packed[:len(packed)-4]} {
			server := newMock(t, func(w http.ResponseWriter, _ *http.Request, _ int) { sendUnframed(w, cut) })
			cache := newCache(t)
			failures := fetch(t.Context(), NewClient(hasty), cache, module, server.URL)
			if len(contents(cache)) > 0 || !strings.Contains(failures[0].Err.Error(), "cut off") {
				t.Errorf("%s: kept %d files, with the failures %v", path, len(contents(cache)), failures)
			}
			if attempts := server.count(server.asked()[0]); attempts != 3 {
				t.Errorf("%s was asked for %d times", path, attempts)
			}
		}
	}
}

func TestBreakpadFileWithoutALengthIsConfirmedByASecondCopy(t *testing.T) {
	betweenLines := symFile[:bytes.LastIndex(symFile, []byte("\nFUNC"))+1]
	replies := [][]byte{betweenLines, symFile, betweenLines, symFile}
	server := newMock(t, func(w http.ResponseWriter, r *http.Request, before int) {
		if r.URL.Path != symPath {
			http.NotFound(w, r)
			return
		}
		sendUnframed(w, replies[before])
	})
	cache := newCache(t)
	for run, want := range []struct {
		content   []byte
		confirmed bool
	}{{betweenLines, false}, {symFile, false}, {symFile, false}, {symFile, true}, {symFile, true}} {
		fetch(t.Context(), NewClient(hasty), cache, xul, server.URL)
		whole, doubtful := cache.Files(xul.ID)
		kept := slices.Concat(whole, doubtful)
		confirmed := len(whole) == 1
		if len(kept) != 1 || confirmed != want.confirmed || !bytes.Equal(must(os.ReadFile(kept[0])), want.content) {
			t.Fatalf("after run %d, %v is whole and %v is doubtful", run, whole, doubtful)
		}
	}
	if asked := server.count(symPath); asked != len(replies) {
		t.Errorf("asked %d times", asked)
	}
}

func TestRunningDownloadHasNoFileToLeaveBehind(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("there the file keeps a name until the system deletes it")
	}
	server := newStore(t, map[string][]byte{symPath: bytes.Repeat(symFile, 100)})
	cache := newCache(t)
	client := NewClient(hasty)
	defer client.Close()
	looked := false
	onProgress := func(_ string, done, total int64) {
		if done == 0 || done < total {
			return
		}
		looked = true
		if files := contents(cache); len(files) > 0 && filepath.Separator == '/' {
			t.Errorf("%d files are there while the download runs", len(files))
		}
	}
	client.Fetch(t.Context(), []Server{must(Parse(server.URL))}, cache, Need{Module: xul, OnProgress: onProgress})
	if !looked || len(contents(cache)) != 1 {
		t.Errorf("kept %d files", len(contents(cache)))
	}
}

func TestNamesOfDevicesAreKeptEvenWhileTheyAreRead(t *testing.T) {
	const path = cases + "pe-pdb/symbols/xul.pdb"
	module := moduleOfFile(t, "aux.dll", path)
	cache := newCache(t)
	file := &download{File: must(cache.createTemporary())}
	defer file.Close()
	must(file.Write(must(os.ReadFile(path))))
	for _, name := range []string{"aux.pdb", "NUL", "xul.pdb."} {
		kept, _ := cache.pathOf(module, name)
		if filepath.Base(kept) == name {
			t.Errorf("Windows would not take %s for a file", kept)
		}
		must(0, cache.keep(module, name, file))
		reader := must(os.Open(kept))
		err := cache.keep(module, name, file)
		reader.Close()
		if err != nil || !cache.holds(module, name) {
			t.Errorf("%s was not kept: %v", name, err)
		}
	}
}
