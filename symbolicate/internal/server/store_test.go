package server

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tokay/symbolicate/internal/locate"
)

const pdbFolder = "/Xul.pdb/15D31D725BD219C14C4C44205044422E1/"

var (
	pdbFile   = must(os.ReadFile(cases + "pe-pdb/symbols/xul.pdb"))
	pdbModule = locate.Module{Name: "Xul.dll", DebugName: "Xul.pdb", ID: "15D31D725BD219C14C4C44205044422E1"}
)

func zipped(method uint16, members map[string][]byte) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for name, content := range members {
		must(must(archive.CreateHeader(&zip.FileHeader{Name: name, Method: method})).Write(content))
	}
	must(0, archive.Close())
	return out.Bytes()
}

func TestFormsOfASymstoreEntry(t *testing.T) {
	deflated := zipped(zip.Deflate, map[string][]byte{"other name": pdbFile, "notes": {1}})
	stored := zipped(zip.Store, map[string][]byte{"bin/xul.pdb": pdbFile, "larger": make([]byte, 2*len(pdbFile))})
	flipped := zipped(zip.Store, map[string][]byte{"xul.pdb": pdbFile})
	flipped[len(flipped)/2] ^= 1
	for name, test := range map[string]struct {
		files   map[string][]byte
		failure string
	}{
		"zip":             {map[string][]byte{pdbFolder + "Xul.pd_": deflated}, ""},
		"stored zip":      {map[string][]byte{pdbFolder + "Xul.pd_": gzipped(stored)}, ""},
		"damaged zip":     {map[string][]byte{pdbFolder + "Xul.pd_": flipped}, "checksum"},
		"half a zip":      {map[string][]byte{pdbFolder + "Xul.pd_": deflated[:len(deflated)/2]}, "damaged"},
		"two tiers":       {map[string][]byte{"/index2.txt": {}, "/Xu" + pdbFolder + "Xul.pdb": pdbFile}, ""},
		"lower-case tier": {map[string][]byte{"/index2.txt": {}, "/xu" + pdbFolder + "Xul.pd_": deflated}, ""},
		"no index2.txt":   {map[string][]byte{"/Xu" + pdbFolder + "Xul.pdb": pdbFile}, "does not have it"},
		"network pointer": {map[string][]byte{pdbFolder + "file.ptr": []byte(`PATH:\\host\x`)}, `\\host\x`},
		"message":         {map[string][]byte{pdbFolder + "file.ptr": []byte("MSG: Retired\r\n")}, "Retired"},
		"pointer in a tier": {
			map[string][]byte{"/index2.txt": {}, "/xu" + pdbFolder + "file.ptr": []byte("/b/x")}, "/b/x",
		},
	} {
		cache := newCache(t)
		failures := fetch(t.Context(), NewClient(hasty), cache, pdbModule, newStore(t, test.files).URL)
		succeeded := bytes.Equal(contents(cache)["Xul.pdb"], pdbFile)
		if succeeded != (test.failure == "") || !strings.Contains(fmt.Sprint(failures), test.failure) {
			t.Errorf("%s: kept %d files, with the failures %v", name, len(contents(cache)), failures)
		}
	}
}

func TestIndex2IsAskedForOnce(t *testing.T) {
	server := newStore(t, nil)
	client := NewClient(hasty)
	fetch(t.Context(), client, newCache(t), pdbModule, server.URL)
	fetch(t.Context(), client, newCache(t), pdbModule, server.URL)
	if server.count("/index2.txt") != 1 {
		t.Errorf("asked for %v", server.asked())
	}
}

func TestNamesAreEscaped(t *testing.T) {
	names := []string{"Demo Helper", "mapper@2.0.so", "a?b#c", "a%2fb", "C:x", "Ünï (GPU)", ".hidden", "..a"}
	for _, name := range names {
		server := newStore(t, map[string][]byte{"/store/" + name + "/" + xul.ID + "/" + name + ".sym": symFile})
		cache := newCache(t)
		fetch(t.Context(), NewClient(hasty), cache, locate.Module{Name: name, ID: xul.ID}, server.URL+"/store")
		files := wholeFiles(cache, xul.ID)
		if len(files) != 1 || strings.ContainsAny(filepath.Base(files[0]), `?:`) {
			t.Errorf("asked for %q, and kept %q", server.asked(), files)
		}
	}
}

func TestSecondTierStaysInTheStore(t *testing.T) {
	server := newStore(t, map[string][]byte{"/store/index2.txt": {}})
	module := locate.Module{Name: "..x.dll", DebugName: "..x.pdb", ID: pdbModule.ID}
	fetch(t.Context(), NewClient(hasty), newCache(t), module, server.URL+"/store")
	if slices.ContainsFunc(server.asked(), func(path string) bool { return !strings.HasPrefix(path, "/store/") }) {
		t.Errorf("asked for %v", server.asked())
	}
}

func TestOnlySomeStatusesAreWorthAnotherTry(t *testing.T) {
	mayPass := map[int]bool{400: false, 401: false, 403: false, 410: false, 408: true, 429: true, 503: true}
	for status, want := range mayPass {
		server := newMock(t, func(w http.ResponseWriter, _ *http.Request, _ int) { w.WriteHeader(status) })
		err := fetch(t.Context(), NewClient(hasty), newCache(t), xul, server.URL)[0].Err
		if MayPass(err) != want || errors.Is(err, ErrNotFound) || !strings.Contains(err.Error(), fmt.Sprint(status)) {
			t.Errorf("%d gives %v", status, err)
		}
	}
}
