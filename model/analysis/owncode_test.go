package analysis

import (
	"testing"

	"tokay/model"
)

// ownership reports whether each function is own code, by name, in a profile that holds them all.
func ownership(libs []model.Lib, funcs []model.Func, scripts *model.ScriptNames) map[string]bool {
	p := &model.Profile{Libs: libs, Funcs: funcs}
	functions := New(p, nil).WithNames(model.Names{Scripts: scripts}).functions()
	own := map[string]bool{}
	for id := range FuncID(functions.Len()) {
		own[functions.At(id).Name] = functions.IsOwn(id)
	}
	return own
}

func TestWhichScriptsAreOwnCode(t *testing.T) {
	for file, want := range map[string]bool{
		"https://shop.example/app.js?v=2":                     true,
		"webpack://shop/./src/chrome.ts":                      true,
		`C:\shop\index.js`:                                    true,
		"blob:https://shop.example/1f":                        true,
		"https://shop.example/node_modules/.vite/deps/vue.js": false,
		`C:\shop\node_modules\ms\index.js`:                    false,
		"self-hosted":                                         false,
		"chrome://browser/content/browser.js":                 false,
		"resource://gre/modules/Timer.sys.mjs":                false,
		"moz-src:///browser/modules/Sanitizer.sys.mjs":        false,
		"moz-extension://1f/content.js":                       false,
		"node:internal/timers":                                false,
		"":                                                    false,
	} {
		funcs := []model.Func{{Name: "f", Kind: model.Script, Lib: none, File: file}}
		if got := ownership(nil, funcs, nil)["f"]; got != want {
			t.Errorf("a function of %q is own code: %t, want %t", file, got, want)
		}
	}
}

func TestMapDecidesWhichPartsOfBundleAreOwnCode(t *testing.T) {
	bundled := model.Func{Kind: model.Script, Lib: none, File: "https://shop.example/app.js"}
	ofExtension := model.Func{Kind: model.Script, Lib: none, File: "moz-extension://1f/content.js"}
	scripts := &model.ScriptNames{Funcs: map[model.FuncID]model.ScriptFunc{
		0: {Name: "mine", ScriptPlace: model.ScriptPlace{File: "src/a.ts"}},
		1: {Name: "ignored", ScriptPlace: model.ScriptPlace{File: "vendor/b.ts"}, Ignored: true},
		2: {Name: "packaged", ScriptPlace: model.ScriptPlace{File: "../node_modules/c/c.js"}},
		3: {Name: "extension", ScriptPlace: model.ScriptPlace{File: "webpack://blocker/d.ts"}},
	}}
	funcs := []model.Func{bundled, bundled, bundled, ofExtension, {Name: "native", Kind: model.Native}}
	own := ownership([]model.Lib{{Name: "node", Path: "/opt/node"}}, funcs, scripts)
	for _, name := range []string{"mine", "ignored", "packaged", "extension", "native"} {
		if own[name] != (name == "mine") {
			t.Errorf("%s is own code: %t", name, own[name])
		}
	}
}

func TestWhichLibrariesAreOwnCode(t *testing.T) {
	firefox := model.Lib{Name: "libxul.so", Path: "/opt/firefox/libxul.so"}
	for _, test := range []struct {
		name, path string
		want       bool
	}{
		{"game", "/home/u/game/game", true},
		{"libcurl.so", "/home/u/game/libcurl.so", true},
		{"game.exe", `D:\Games\game.exe`, true},
		{"libz.so.1", "/usr/lib/x86_64-linux-gnu/libz.so.1", false},
		{"libc.so.6", "/nix/store/1f-glibc/lib/libc.so.6", false},
		{"AppKit", "/System/Library/Frameworks/AppKit.framework/AppKit", false},
		{"gdi32.dll", `C:\WINDOWS\System32\gdi32.dll`, false},
		{"[kernel.kallsyms]", "", false},
		{"libnss3.so", "/opt/firefox/libnss3.so", false},
	} {
		libs := []model.Lib{{Name: test.name, Path: test.path}, firefox}
		if got := ownership(libs, []model.Func{{Name: "f", Kind: model.Native}}, nil)["f"]; got != test.want {
			t.Errorf("a function of %s is own code: %t, want %t", test.name, got, test.want)
		}
	}
}

func TestStandardLibrariesAreNotOwnCode(t *testing.T) {
	for name, want := range map[string]bool{
		"main":                               true,
		"core::Engine::step(double)":         true,
		"std::string describe<Ship>(Ship&)":  true,
		"<game::Ship as core::fmt::Debug>::": true,
		"<u32 as game::Score>::add":          true,
		"main.(*Ledger).Post":                true,
		"go.uber.org/zap.New":                true,
		"ledger/internal/book.Open":          true,

		"_start":                         false,
		"__memmove_avx":                  false,
		"operator new(unsigned long)":    false,
		"std::vector<int>::clear()":      false,
		"void std::sort<A, B>(A, A, B)":  false,
		"bool std::operator< <A>(A, A)":  false,
		"core::ptr::drop_in_place<a::B>": false,
		"<alloc::vec::Vec<T> as Drop>::": false,
		"<u32 as core::fmt::Debug>::fmt": false,
		"runtime.mallocgc":               false,
		"net/http.(*conn).serve":         false,
	} {
		libs := []model.Lib{{Name: "game", Path: "/home/u/game"}}
		if got := ownership(libs, []model.Func{{Name: name, Kind: model.Native}}, nil)[name]; got != want {
			t.Errorf("%s is own code: %t, want %t", name, got, want)
		}
	}
}
