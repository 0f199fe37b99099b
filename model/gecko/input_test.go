package gecko

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	runtimepprof "runtime/pprof"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"tokay/model"
)

var fixtures = []string{"gecko-36", "gecko-3", "gecko-2", "cleopatra", "processed-0", "processed-49", "processed-60", "processed-75"}

// dump spells all of a profile that must not depend on how its file was written.
func dump(p *model.Profile) string {
	var out strings.Builder
	m := p.Meta
	m.Rest = nil
	fmt.Fprintln(&out, m, p.Categories, p.Funcs, p.Frames, p.Stacks, p.Counters, p.Pages, p.Schemas, p.Warnings)
	for _, lib := range p.Libs {
		saved := lib.Saved
		lib.Saved = nil
		fmt.Fprintln(&out, lib, saved)
	}
	for _, thread := range p.Threads {
		m := thread.Markers
		thread.Markers = model.Markers{}
		var rows []string
		for row := range m.Len() {
			var payload any
			_ = json.Unmarshal(m.Payloads.At(row), &payload)
			rows = append(rows, fmt.Sprintln(m.Strings[m.Name[row]], m.Start[row], m.End[row], m.Phase[row], typeOf(&m, row), payload))
		}
		slices.Sort(rows) // the oldest threads have two lists of markers
		fmt.Fprintln(&out, thread, m.Causes, rows)
	}
	return out.String()
}

func zipped(namesAndTexts ...string) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for i := 0; i < len(namesAndTexts); i += 2 {
		w, _ := archive.Create(namesAndTexts[i])
		_, _ = io.WriteString(w, namesAndTexts[i+1])
	}
	_ = archive.Close()
	return out.String()
}

func utf16(order unicode.Endianness) func(string) string {
	return func(text string) string {
		encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
		return encoded
	}
}

// sortedAndIndented also moves every schema behind its data, and children before their parent's threads.
func sortedAndIndented(text string) string {
	var value any
	_ = json.Unmarshal([]byte(text), &value)
	out, _ := json.MarshalIndent(value, "", "\t")
	return strings.ReplaceAll(string(out), `": `, `" : `)
}

func respellIntegers(suffix string) func(string) string {
	return func(text string) string {
		return regexp.MustCompile(`(?m)(\s-?\d+)(,?)$`).ReplaceAllString(sortedAndIndented(text), "${1}"+suffix+"${2}")
	}
}

func TestVariantsGiveTheSameProfile(t *testing.T) {
	variants := map[string]func(string) string{
		"byte-order mark":  func(text string) string { return "\ufeff" + text },
		"UTF-16":           utf16(unicode.LittleEndian),
		"big-endian":       utf16(unicode.BigEndian),
		"CRLF":             func(text string) string { return "\r\n" + strings.ReplaceAll(text, "\n", "\r\n") },
		"sorted, indented": sortedAndIndented,
		"1.0":              respellIntegers(".0"),
		"1e0":              respellIntegers("e0"),
		"dashed ID": func(text string) string {
			return strings.ReplaceAll(text, someID, "aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee-0")
		},
		"gzip":         gzipped,
		"gzip twice":   func(text string) string { return gzipped(gzipped(text)) },
		"gzip members": func(text string) string { return gzipped(text[:99]) + gzipped(text[99:]) },
		"zip": func(text string) string {
			return zipped("dir/", "", "package.json", `{"name":"x"}`, "__MACOSX/._p", "\x00\x05", "dir/p.json.gz", gzipped(text))
		},
	}
	for _, name := range fixtures {
		text := fixture(t, name)
		want := dump(mustRead(t, text))
		for variant, change := range variants {
			t.Run(name+"/"+variant, func(t *testing.T) {
				changed := change(text)
				equal(t, "profile", dump(mustRead(t, changed)), want)
				equal(t, "sniffed", Sniff([]byte(changed[:min(len(changed), SniffSize)])), variant != "zip")
			})
		}
	}
}

func TestZipOfSeveralProfiles(t *testing.T) {
	text := fixture(t, "gecko-3")
	err := readError(t, zipped("a.json", text, "notes.txt", "hello", "b/c.sps", cleopatraLines))
	prints(t, "error", err, `the zip holds 2 profiles, such as "a.json"`)
	if archive, ok := errors.AsType[*ArchiveError](err); !ok || fmt.Sprint(archive.Names) != "[a.json b/c.sps]" {
		t.Errorf("got %#v", err)
	}
	refused(t, zipped("a.json", text)[:200], "the zip is damaged or incomplete")
}

func TestOtherFilesAreRefusedByName(t *testing.T) {
	var pprof bytes.Buffer
	if err := runtimepprof.Lookup("goroutine").WriteTo(&pprof, 0); err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		"":                                  "it is empty",
		`{"traceEvents":[{"ph":"X"}]}`:      "a Chrome trace",
		`[{"name":"x","ph":"X"}]`:           "a Chrome trace",
		`{"nodes":[],"samples":[]}`:         "a Chrome or Node.js CPU profile",
		`{"shared":{},"profiles":[]}`:       "a speedscope file",
		`{"name":"x","threads":4}`:          "its JSON has no list of threads",
		"PERFILE2h\x00":                     "a perf.data file",
		pprof.String():                      "a pprof profile",
		"MODULE Linux x86_64 0 x\n":         "a Breakpad symbol file",
		"\x7fELF":                           "an ELF binary",
		"<!DOCTYPE html>":                   "an HTML or XML document",
		"hello":                             `not a profile that Tokay reads: it begins with "hello"`,
		zipped("x.sym", "MODULE Linux x\n"): "no file in the zip is one",
	} {
		refused(t, text, want)
		equal(t, want, errors.Is(readError(t, text), ErrNotProfile), true)
		equal(t, "sniffed "+want, Sniff([]byte(text)), strings.HasPrefix(text, "{"))
	}
}

func slabOf[T any](kind slabKind, numbers ...T) slab {
	data, _ := binary.Append(nil, binary.LittleEndian, numbers)
	return slab{kind, data}
}

func jsonSlab(text string) slab { return slab{slabJSON, []byte(text)} }

// jslbFile packs slabs, of which the last is the root.
func jslbFile(slabs ...slab) string {
	words := []uint32{jslbVersion, uint32(len(slabs)), uint32(len(slabs) - 1)}
	var body []byte
	for _, s := range slabs {
		words = append(words, uint32(s.kind), uint32(jslbHeaderSize+slabEntrySize*len(slabs)+len(body)), uint32(len(s.data)))
		body = append(body, s.data...)
	}
	head, _ := binary.Append([]byte(jslbMagic), binary.LittleEndian, words)
	return string(head) + string(body)
}

var everySlab = jslbFile(
	slabOf[int8](slabInt8, -1, 2), slabOf[uint8](slabUint8, 255), slabOf[int16](slabInt16, -300), slabOf[uint16](slabUint16, 65535),
	slabOf[int32](slabInt32, -70000), slabOf[uint32](slabUint32), slabOf[float32](slabFloat32, 0.5), slabOf(slabFloat64, 0.1, null),
	slabOf[int64](slabInt64, -1<<40), slabOf[uint64](slabUint64, 1<<63),
	jsonSlab(`[{"$s":0},{ "$s" : 1 },{"$s":2},{"$s":3},{"$s":4},{"$s":5},{"$s":6},{"$s":7},{"$s":8},{"$s":9}]`),
	jsonSlab(`{"all":{"$s":10},"text":"{\"$s\":0}","not only":{"a":1,"$s":0},"threads":[]}`),
)

func TestJSLB(t *testing.T) {
	text, err := openText(t.Context(), strings.NewReader(everySlab))
	if err != nil {
		t.Fatal(err)
	}
	spelled, _ := io.ReadAll(text)
	equal(t, "JSON", string(spelled), `{"all":[[-1,2],[255],[-300],[65535],[-70000],[],[0.5],[0.1,null],[-1099511627776],`+
		`[9223372036854775808]],"text":"{\"$s\":0}","not only":{"a":1,"$s":0},"threads":[]}`)

	refused(t, everySlab[:len(everySlab)-1], "cut off")
	refused(t, strings.Replace(everySlab, jslbMagic+"\x01", jslbMagic+"\x02", 1), "JSLB version 2")
	refused(t, jslbFile(jsonSlab(`{"a":{"$s":0}}`)), "in a cycle")
	refused(t, jslbFile(jsonSlab(`{"a":{"$s":7}}`)), "slab 7 is referred to, but there are 1")
	refused(t, jslbFile(slab{slabInt32, []byte{1}}), "no JSLB slab has type 4 and 1 bytes")
}
