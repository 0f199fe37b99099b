package scripts

import (
	"archive/zip"
	"cmp"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tokay/model"
	"tokay/symbolicate"
)

const web = "../../../testdata/web/"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fixture(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(web + name)
	must(t, err)
	return string(content)
}

// profileOf returns a profile with every function of a bundle, and the names that those should get.
func profileOf(t *testing.T, bundler string, source model.Source) (*model.Profile, []string) {
	t.Helper()
	source.File = cmp.Or(source.File, "https://shop.test/js/app.js?v=2")
	p := &model.Profile{Sources: []model.Source{source}}
	var wanted []string
	for line := range strings.Lines(fixture(t, bundler+"/functions.txt")) {
		fields := append(strings.SplitN(strings.TrimSpace(line), " ", 3), "?")
		fn := model.Func{Name: fields[1], Kind: model.Script, File: source.File}
		_, err := fmt.Sscanf(fields[0], "%d:%d", &fn.Line, &fn.Column)
		must(t, err)
		fn.Line += max(0, source.StartLine-1)
		fn.Column += max(0, source.StartColumn-1)
		p.Funcs = append(p.Funcs, fn)
		wanted = append(wanted, fields[2])
	}
	return p, wanted
}

func resolve(t *testing.T, p *model.Profile, paths ...string) *Result {
	t.Helper()
	result, err := new(Session).Resolve(t.Context(), Request{Profile: p, Script: &List(p)[0], Paths: paths})
	must(t, err)
	return result
}

func writeTree(t *testing.T, files map[string]string) string {
	t.Helper()
	root := t.TempDir()
	for name, content := range files {
		path := filepath.Join(root, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(content), 0o600))
	}
	return root
}

func inline(text string) string {
	return "data:application/json;base64," + base64.StdEncoding.EncodeToString([]byte(text))
}

func with(member, text string) string { return "{" + member + "," + text[1:] }

func withoutContent(text string) string { return strings.Replace(text, "sourcesContent", "unknown", 1) }

func TestEveryFunctionGetsItsAuthorsName(t *testing.T) {
	for _, bundler := range []string{"esbuild", "terser", "vite", "webpack"} {
		// A script inside a page starts further down and to the right.
		for _, source := range []model.Source{{}, {StartLine: 7, StartColumn: 9}} {
			p, wanted := profileOf(t, bundler, source)
			result := resolve(t, p, web+bundler)
			for id, want := range wanted {
				if got := result.Names.Func(p, model.FuncID(id)); got.Name != want {
					t.Errorf("%s: %+v is %+v, want %s", bundler, p.Funcs[id], got, want)
				}
			}
		}
	}
}

func TestTheMapOfAnyOtherBuildIsRefused(t *testing.T) {
	builds := []string{"esbuild", "terser", "vite", "webpack", "other-build"}
	for _, ran := range builds[:4] {
		for _, found := range builds {
			p, _ := profileOf(t, ran, model.Source{})
			result := resolve(t, p, web+found)
			if refused := result.Status == symbolicate.Mismatch && result.Names == nil; refused == (ran == found) {
				t.Errorf("%s's map for %s's bundle: %s", found, ran, result.Explanation)
			}
		}
	}
}

func TestAnEditNearTheEndIsSeen(t *testing.T) {
	p, _ := profileOf(t, "esbuild", model.Source{})
	for id := len(p.Funcs) - 5; id < len(p.Funcs); id++ {
		p.Funcs[id].Column += 17
	}
	if result := resolve(t, p, web+"esbuild"); result.Status != symbolicate.Mismatch {
		t.Error(result.Explanation)
	}
}

func TestSearch(t *testing.T) {
	right := fixture(t, "esbuild/app.js.map")
	wrong := fixture(t, "other-build/app.js.map")
	code, _, _ := strings.Cut(fixture(t, "esbuild/app.js"), "//#")
	type tree = map[string]string
	for name, test := range map[string]struct {
		source model.Source
		files  tree
		// want is the status, and then each candidate.
		want string
	}{
		"by the profile's URL": {model.Source{SourceMapURL: "/m/b%20c.map?x"}, tree{"a/b c.map": right},
			"unverified, b c.map used"},
		"by the bundle's comment": {model.Source{}, tree{"app.js": code + "//# sourceMappingURL=x.map", "x.map": right},
			"unverified, x.map used"},
		"inside the bundle": {model.Source{}, tree{"app.js": code + "//# sourceMappingURL=" + inline(right)},
			"unverified, app.js used"},
		"inside the profile": {model.Source{SourceMapURL: inline(right)}, tree{"app.js.map": right},
			"matched, (in the profile) used, app.js.map not needed"},
		"by the bundle's ID": {model.Source{},
			tree{"app.js": code + "//# debugId=A1", "z.map": with(`"debugId":"a1"`, right)},
			"unverified, z.map used"},
		"by the profile's ID": {model.Source{Content: code + "//# debugId=a1"},
			tree{"app.js.map": with(`"debugId":"b2"`, right), "z.map": with(`"debugId":"a1"`, right)},
			"matched, app.js.map other build, z.map used"},
		"among builds": {model.Source{}, tree{"a/app.js.map": wrong, "b/app.js.map": right},
			"unverified, app.js.map contradicted, app.js.map used"},
		"two that disagree": {model.Source{},
			tree{"a/app.js.map": right, "b/app.js.map": with(`"sourceRoot":"x/y/z"`, right)},
			"ambiguous, app.js.map tied, app.js.map tied"},
		"another hash": {model.Source{File: "https://h/index-Bx3k_9aZ.js"}, tree{"index-C0ffee12.js.map": right},
			"mismatch, index-C0ffee12.js.map other build"},
		"no sources, other bundle": {model.Source{},
			tree{"app.js": "var a;" + code, "app.js.map": withoutContent(wrong)},
			"mismatch, app.js.map contradicted"},
		"cut off": {model.Source{}, tree{"app.js.map": right[:900]}, "missing, app.js.map unreadable"},
	} {
		p, _ := profileOf(t, "esbuild", test.source)
		result := resolve(t, p, writeTree(t, test.files))
		got := string(result.Status)
		for _, candidate := range result.Candidates {
			got += fmt.Sprintf(", %s %s", filepath.Base(candidate.Path), candidate.Verdict)
		}
		if got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func TestAZipAndAMapOfAnyName(t *testing.T) {
	right := fixture(t, "esbuild/app.js.map")
	var packed strings.Builder
	archive := zip.NewWriter(&packed)
	member, err := archive.Create(`dist\app.js.map`)
	must(t, err)
	fmt.Fprint(member, right)
	must(t, archive.Close())
	root := writeTree(t, map[string]string{"dist.zip": packed.String(), "download (1).json": right})
	p, _ := profileOf(t, "esbuild", model.Source{})
	for path, want := range map[string]string{"dist.zip": "dist.zip!/dist/app.js.map", "download (1).json": ".json"} {
		path = filepath.Join(root, path)
		if result := resolve(t, p, path); !strings.HasSuffix(result.File, want) || !HoldsMaps(t.Context(), path) {
			t.Errorf("%s: %s", path, result.Explanation)
		}
	}
}

// Only a declared function is sure to have its own name in "names".
func TestAMapWithoutSourcesNamesWhatItCan(t *testing.T) {
	text := with(`"ignoreList":[0]`, withoutContent(fixture(t, "esbuild/app.js.map")))
	p, wanted := profileOf(t, "esbuild", model.Source{})
	result := resolve(t, p, writeTree(t, map[string]string{"app.js.map": text}))
	for id, fn := range result.Names.Funcs {
		if fn.Name != wanted[id] && fn.Name != p.Funcs[id].Name || fn.Ignored != strings.HasSuffix(fn.File, "kit.ts") {
			t.Errorf("%s became %+v", wanted[id], fn)
		}
	}
	if result.Named < 5 || len(result.Problems) != 1 {
		t.Errorf("%d are named, with the problems %q", result.Named, result.Problems)
	}
}

func TestSourcesAreReadOnlyBesideTheUsersMap(t *testing.T) {
	text := fixture(t, "esbuild/app.js.map")
	parsed, err := Load(web + "esbuild/app.js.map")
	must(t, err)
	root := writeTree(t, map[string]string{"out/js/app.js.map": withoutContent(text), "src/kit.ts": parsed.Content(0)})
	p, _ := profileOf(t, "esbuild", model.Source{})
	original, _ := resolve(t, p, filepath.Join(root, "out")).Original("https://shop.test/src/kit.ts")
	if original.Path != filepath.Join(root, "src", "kit.ts") {
		t.Errorf("the source is at %q", original.Path)
	}

	t.Chdir(filepath.Join(root, "out", "js"))
	local := "file://" + filepath.ToSlash(root) + "/out/js/app.js"
	for _, address := range []string{local + ".map", "app.js.map", inline(withoutContent(text))} {
		p.Sources = []model.Source{{File: local, SourceMapURL: address}}
		for id := range p.Funcs {
			p.Funcs[id].File = local
		}
		result := resolve(t, p)
		for _, source := range result.originals {
			if source.Content != "" {
				t.Errorf("%.30s led to %s", address, source.Path)
			}
		}
		if strings.HasSuffix(result.File, ".map") {
			t.Errorf("%s was read because the profile names it", result.File)
		}
	}
}

func TestTwoSourcesOfOneNameKeepTheirOwnTexts(t *testing.T) {
	section := func(line int, name string) string {
		return fmt.Sprintf(`{"offset":{"line":%d,"column":0},"map":{"version":3,"sources":["index.js"],
			"sourcesContent":["function %s(){}"],"mappings":"AAAA,SAAS,CAAG"}}`, line, name)
	}
	root := writeTree(t, map[string]string{
		"app.js.map": `{"version":3,"sections":[` + section(0, "one") + "," + section(1, "two") + "]}",
	})
	p := &model.Profile{}
	for line := range int32(2) {
		fn := model.Func{Name: "f", Kind: model.Script, File: "https://shop.test/app.js", Line: 1 + line, Column: 11}
		p.Funcs = append(p.Funcs, fn)
	}
	result := resolve(t, p, root)
	for id, name := range []string{"one", "two"} {
		fn := result.Names.Func(p, model.FuncID(id))
		text, _ := result.Original(fn.File)
		if fn.Name != name || text.Content != "function "+name+"(){}" {
			t.Errorf("%s is %+v, with the source %q", name, fn, text.Content)
		}
	}
}
