//go:build !windows && !darwin

package desktop

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tokay/assets"
	"tokay/internal/desktoptest"
)

// newDesktop makes an empty home on a system whose editor handles JSON and gzip files.
func newDesktop(t *testing.T) {
	t.Helper()
	desktoptest.Needs(t, "gio", "update-mime-database", "update-desktop-database")
	system := t.TempDir()
	write(t, filepath.Join(system, "applications", "editor.desktop"),
		"[Desktop Entry]\nType=Application\nName=Editor\nExec=true %F\nMimeType=application/json;application/gzip;\n")
	desktoptest.Run(t, "update-desktop-database", filepath.Join(system, "applications"))
	if err := os.Symlink("/usr/share/mime", filepath.Join(system, "mime")); err != nil {
		t.Fatal(err)
	}
	for name, value := range map[string]string{
		"HOME": filepath.Join(t.TempDir(), "a home"), "XDG_DATA_DIRS": system, "XDG_CONFIG_DIRS": system,
		"XDG_DATA_HOME": "", "XDG_CONFIG_HOME": "", "DBUS_SESSION_BUS_ADDRESS": "disabled:", "LC_ALL": "C.UTF-8",
	} {
		t.Setenv(name, value)
	}
	os.Unsetenv("XDG_DATA_HOME") // GLib's MIME code takes an empty value for a folder
}

func write(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o755); err != nil {
		t.Fatal(err)
	}
	return path
}

func mustInstall(t *testing.T, program string) []string {
	t.Helper()
	paths, err := install(program)
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

// handler asks GLib which entry a double-click on the file would start.
func handler(t *testing.T, file string) string {
	t.Helper()
	return append(handlers(t, file), "")[0]
}

// handlers lists the entries that GLib offers for a file, starting with its default.
func handlers(t *testing.T, file string) []string {
	t.Helper()
	_, kind, _ := strings.Cut(desktoptest.Run(t, "gio", "info", "-a", "standard::content-type", file), "content-type: ")
	return regexp.MustCompile(`\w+\.desktop`).FindAllString(desktoptest.Run(t, "gio", "mime", kind), -1)
}

func demoJSON(t *testing.T) string {
	t.Helper()
	unpacked, err := gzip.NewReader(bytes.NewReader(assets.DemoProfile))
	if err != nil {
		t.Fatal(err)
	}
	start, err := io.ReadAll(io.LimitReader(unpacked, 1<<14))
	if err != nil {
		t.Fatal(err)
	}
	return string(start)
}

func TestProfilesGoToTokayAndOtherFilesKeepTheirHandler(t *testing.T) {
	newDesktop(t)
	mustInstall(t, "/bin/true")
	raw, packed := demoJSON(t), string(assets.DemoProfile)
	for want, files := range map[string]map[string]string{
		"tokay.desktop": {
			"a.sps": raw, "a.sps.json": raw, "profile_0_123.json": raw, "Firefox 2026-01-02 10.11 profile.json": raw,
			"a.sps.json.gz": packed, "A.SPS.JSON.GZ": packed, "a.jslb.gz": packed, "profile.json.gz": packed,
			"Firefox 2026-01-02 10.11 profile.json.gz":    packed,
			"Firefox 2026-01-02 10.11 profile(1).json.gz": packed, "Firefox 2026-01-02 10.11 profile.json (1).gz": packed,
			"a.jslb": "\xdc\xdfJSLB\x01\x00", "slabs": "\xdc\xdfJSLB\x01\x00", "no extension": raw,
			"bug.tokay": `{"format": "tokay-workspace"}`,
			"processed": `{"meta":{"interval":1,"preprocessedProfileVersion":70}}`,

			"perf.data": "PERFILE2h\x00", "second recording": "PERFILE2h\x00", "cpu.trace": "SIMPLEPERF\x01\x00",
			"a.cpuprofile": `{"nodes":[]}`, "a.speedscope.json": "{}", "cpu.pprof": packed, "cpu.pprof.gz": packed,
			"out.folded": "a;b 1\n", "out.perf": "a 1 1.000000: cycles:\n",
			"Trace-20260102T101112.json": `{"traceEvents":[]}`, "events.json": `[{"pid":1,"ph":"X"}]`,
		},
		"editor.desktop": {
			"package.json": `{"name": "a", "libs": ["b"], "meta": {}}`, "profile.json": `{"user": "a"}`,
			"empty list.json": "[]", "data.json.gz": packed, "log.gz": packed,
		},
	} {
		for name, content := range files {
			if got := handler(t, write(t, filepath.Join(t.TempDir(), name), content)); got != want {
				t.Errorf("%s opens in %q, want %s", name, got, want)
			}
		}
	}
}

func TestAnyGzipFileCanBeOpenedWithTokay(t *testing.T) {
	newDesktop(t)
	mustInstall(t, "/bin/true")
	for _, name := range []string{"profile_0_123.json.gz", "Trace-20260102T101112.json.gz", "cpu.pb.gz"} {
		file := write(t, filepath.Join(t.TempDir(), name), string(assets.DemoProfile))
		offered := handlers(t, file)
		if !slices.Contains(offered, "tokay.desktop") {
			t.Errorf("%s can be opened only with %q", name, offered)
		}
	}
}

func TestOddPathsReachTheProgram(t *testing.T) {
	for _, folder := range []string{"plain", "My Programs/ящерица", `100% "a" $b \c 'd' ` + "`e`"} {
		newDesktop(t)
		opened := filepath.Join(t.TempDir(), "opened")
		t.Setenv("OPENED", opened)
		program := write(t, filepath.Join(t.TempDir(), folder, "tokay"), "#!/bin/sh\nprintf '%s\\n' \"$@\" >\"$OPENED\"\n")
		paths := mustInstall(t, program)
		if report := desktoptest.Run(t, "desktop-file-validate", paths[len(paths)-1]); report != "" {
			t.Error(report)
		}
		profile := write(t, filepath.Join(t.TempDir(), "守宮 100% #1 profile.json.gz"), string(assets.DemoProfile))
		desktoptest.Run(t, "gio", "open", (&url.URL{Scheme: "file", Path: profile}).String())

		var got []byte
		desktoptest.Eventually(func() bool { got, _ = os.ReadFile(opened); return len(got) > 0 })
		if string(got) != profile+"\n" {
			t.Errorf("%s was given %q, want %q", program, got, profile)
		}
	}
}

func TestUninstallGivesTheFilesBack(t *testing.T) {
	newDesktop(t)
	written := mustInstall(t, "/bin/true")
	for _, want := range []int{len(written), 0} {
		if removed, err := Uninstall(); len(removed) != want || err != nil {
			t.Errorf("removed %q, %v; want %d files", removed, err, want)
		}
	}
	profile := write(t, filepath.Join(t.TempDir(), "a.sps.json.gz"), string(assets.DemoProfile))
	if got := handler(t, profile); got != "editor.desktop" {
		t.Errorf("a profile opens in %q", got)
	}
}

func TestAMissingToolIsNamedBeforeAnythingIsWritten(t *testing.T) {
	data := t.TempDir()
	t.Setenv("XDG_DATA_HOME", data)
	t.Setenv("PATH", t.TempDir())
	if _, err := Install(); err == nil || !strings.Contains(err.Error(), "shared-mime-info") {
		t.Errorf("got %v", err)
	}
	if files, _ := os.ReadDir(data); len(files) > 0 {
		t.Errorf("wrote %v", files)
	}
}
