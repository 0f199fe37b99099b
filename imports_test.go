package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// layers lists the top-level folders; each may import only those after it.
var layers = []string{"ui", "app", "symbolicate", "model", "assets"}

func TestImportsRunOneWayAndFyneStaysInUI(t *testing.T) {
	for rank, layer := range layers {
		for file, imports := range importsUnder(t, layer) {
			for _, path := range imports {
				module, inside, _ := strings.Cut(path, "/")
				target, _, _ := strings.Cut(inside, "/")
				if module == "tokay" && slices.Contains(layers[:rank], target) {
					t.Errorf("%s imports %s, which lies above %s", file, path, layer)
				}
				if module == "fyne.io" && layer != "ui" {
					t.Errorf("%s imports %s, which only ui may", file, path)
				}
			}
		}
	}
}

// importsUnder parses files instead of asking the go tool, so build tags hide none.
// Tests may reach up, to open a fixture the way users do.
func importsUnder(t *testing.T, dir string) map[string][]string {
	t.Helper()
	imports := map[string][]string{}
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			name, _ := strconv.Unquote(spec.Path.Value)
			imports[path] = append(imports[path], name)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return imports
}
