package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// layers lists the layers from the top. Each may import only itself and those after it.
// A package under internal/LAYER belongs to that layer, and the rest of internal lies under them all.
var layers = []string{"ui", "app", "symbolicate", "model", "assets", "internal"}

// uiLayers does the same for the packages in ui/internal. Packages in one row may not import each other.
var uiLayers = [][]string{
	{"page", "compare"},
	{"views", "headline", "timeline", "sidebar", "codepanel", "notes"},
	{"dialogs"},
	{"chart", "shell"},
	{"view", "cells", "filters"},
	{"overlay", "timeaxis"},
	{"widgets"},
	{"table"},
	{"controls"},
	{"paint"},
	{"theme", "task", "command", "filedialog", "pictureclip"},
}

// sourceFile is a Go file that is no test. Tests may reach up, to open a fixture the way users do.
type sourceFile struct {
	path    string
	syntax  *ast.File
	imports []string
}

// sourceFiles parses the files itself instead of asking the go tool, so that build tags hide none.
func sourceFiles(t *testing.T) []sourceFile {
	t.Helper()
	var files []sourceFile
	visit := func(name string, _ fs.DirEntry, err error) error {
		name = filepath.ToSlash(name)
		isSource := path.Ext(name) == ".go" && !strings.HasSuffix(name, "_test.go")
		if err != nil || !isSource || strings.Contains(name, "/testdata/") {
			return err
		}
		syntax, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments)
		if err != nil {
			return err
		}
		file := sourceFile{path: name, syntax: syntax}
		for _, spec := range syntax.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			file.imports = append(file.imports, imported)
		}
		files = append(files, file)
		return nil
	}
	for _, folder := range layers {
		err := filepath.WalkDir(folder, visit)
		if err != nil {
			t.Fatal(err)
		}
	}
	return files
}

// layerOf returns the index in layers for a path within the module.
func layerOf(name string) int {
	first, rest, _ := strings.Cut(name, "/")
	second, _, _ := strings.Cut(rest, "/")
	if first == "internal" && slices.Contains(layers, second) {
		return slices.Index(layers, second)
	}
	return slices.Index(layers, first)
}

func TestImportsRunOneWayAndFyneStaysInUI(t *testing.T) {
	for _, file := range sourceFiles(t) {
		layer := layerOf(file.path)
		for _, imported := range file.imports {
			own, isOwn := strings.CutPrefix(imported, "tokay/")
			if isOwn && layerOf(own) < layer {
				t.Errorf("%s imports %s, which lies above it", file.path, imported)
			}
			if strings.HasPrefix(imported, "fyne.io/") && layers[layer] != "ui" {
				t.Errorf("%s imports %s, which only ui may", file.path, imported)
			}
		}
	}
}

// uiPackageOf returns the folder in ui/internal that a path lies in, and its row in uiLayers or else -1.
func uiPackageOf(name string) (folder string, row int) {
	folder, _, _ = strings.Cut(strings.TrimPrefix(name, "ui/internal/"), "/")
	return folder, slices.IndexFunc(uiLayers, func(names []string) bool { return slices.Contains(names, folder) })
}

func TestTheWindowsPackagesImportOnlyThoseBelowThem(t *testing.T) {
	for _, file := range sourceFiles(t) {
		if !strings.HasPrefix(file.path, "ui/internal/") {
			continue
		}
		folder, row := uiPackageOf(file.path)
		if row < 0 {
			t.Errorf("ui/internal/%s has no place in uiLayers", folder)
		}
		for _, imported := range file.imports {
			own := strings.TrimPrefix(imported, "tokay/")
			if !strings.HasPrefix(own, "ui") {
				continue
			}
			// A view may not import another, the page or the shell. That leaves it view.Host.
			_, importedRow := uiPackageOf(own)
			if importedRow <= row || folder == "views" && own == "ui/internal/shell" {
				t.Errorf("%s imports %s", file.path, imported)
			}
		}
	}
}

func TestOnlyTheTableOfViewsImportsAView(t *testing.T) {
	isView := func(imported string) bool { return strings.HasPrefix(imported, "tokay/ui/internal/views/") }
	for _, file := range sourceFiles(t) {
		if file.path != "ui/views.go" && slices.ContainsFunc(file.imports, isView) {
			t.Errorf("%s imports a view", file.path)
		}
	}
}

func TestEveryPackageSaysWhatItIsFor(t *testing.T) {
	hasComment := map[string]bool{}
	for _, file := range sourceFiles(t) {
		folder := path.Dir(file.path)
		hasComment[folder] = hasComment[folder] || strings.HasPrefix(file.syntax.Doc.Text(), "Package ")
	}
	for folder, has := range hasComment {
		if !has {
			t.Errorf("%s has no package comment", folder)
		}
	}
}
