package jstext

import (
	"strings"
	"testing"
)

// In each text, ‸ marks the place that a map leads to.
var namingTests = []struct{ file, text, want string }{
	{"a.js", "export async function* ‸walk(a) {}", "walk"},
	{"a.js", "export default ‸() => {}", "default"},
	{"a.js", "const ‸load = async id => id", "load"},
	{"a.js", "Shelf.prototype.fit = ‸function () {}", "Shelf.fit"},
	{"a.js", "module.exports = { ‸run() {} }", "run"},
	{"a.js", "const o = { [Symbol.iterator]‸() {}, b: 1 }", "o[Symbol.iterator]"},
	{"a.js", "class A extends mix(B) { ‸catch(e) {} }", "A.catch"},
	{"a.js", "class A { static async ‸#load() {} }", "A.#load"},
	{"a.js", "const A = class { set ‸x(v) {} }", "set A.x"},
	{"a.js", "function f() { const n = (‸() => 1)() }", "f/anonymous"},
	{"a.js", "function f() { p.then(ok, ‸e => 1) }", "f/then callback"},
	{"a.js", "function f() { p.catch(‸e => 1) }", "f/catch callback"},
	{"a.js", "const f = () => 1\nrun(‸() => 2)", "run callback"},
	{"a.js", "const g = a ? (b) : ‸c => d", "anonymous"},
	{"a.js", "const s = `a${`}`}` / 2, r = /[/`]/, f = ‸() => 1", "f"},
	{"a.js", "const save = _.debounce(‸() => {}, 9)", "save"},
	{"a.js", "function f() { const n = useMemo(‸() => 1, []) }", "f/useMemo callback"},
	{"a.js", "function f() { ‸if (a) { b() } }", ""},
	{"a.js", "function f() { switch (a) { case ‸g(1): { b() } } }", ""},
	{"a.js", "// function ‸old() {}\nlet a = 1", ""},
	{"a.js", "const ‸a = call(b), c = () => 1", ""},
	{"a.ts", "const f: (a: T) => void = ‸(a) => {}", "f"},
	{"a.ts", "const ‸f: Map<A, () => B>[] = <T>(a: T): a is B => true", "f"},
	{"a.ts", "class A<T> { a: string[]\n b = ‸() => {} }", "A.b"},
	{"a.ts", "class A { @on('x') private ‸m<T>(a: T): () => { b: T } { } }", "A.m"},
	{"a.ts", "const n = <number>a! / 2, f = ‸() => 1 / 2", "f"},
	{"a.tsx", "const A = () => <p>don't // {x}<b onClick={‸() => 1} /></p>", "A/onClick"},
	{"a.tsx", "const id = <T,>(a: T) => a, B: React.FC<P> = React.memo<P>(‸() => <></>)", "B"},
	{"a.vue", "<p>it's</p><script setup lang=\"ts\">const f = ‸() => 1</script>", "f"},
}

func TestNames(t *testing.T) {
	for _, test := range namingTests {
		before, after, _ := strings.Cut(test.text, "‸")
		head, _ := Scan(test.file, before+after).HeadAt(len(before))
		if head.Name != test.want {
			t.Errorf("%s: got %q, want %q", test.text, head.Name, test.want)
		}
	}
}

func TestColumnsCountUTF16Units(t *testing.T) {
	const text = "a\r\né𝒳b\u2028c\rd"
	index := NewIndex(text)
	for char, at := range map[string][2]int32{"a": {0, 0}, "b": {1, 3}, "c": {2, 0}, "d": {3, 0}} {
		offset, ok := index.Offset(at[0], at[1])
		line, column := index.Position(offset)
		if !ok || offset != strings.Index(text, char) || [2]int32{line, column} != at {
			t.Errorf("%s: got the offset %d, and back %d:%d", char, offset, line, column)
		}
	}
	if _, ok := index.Offset(0, 3); ok {
		t.Error("a column past the end of its line was found")
	}
}

func FuzzScan(f *testing.F) {
	for _, test := range namingTests {
		f.Add(test.text, strings.HasSuffix(test.file, "x"))
	}
	f.Fuzz(func(t *testing.T, text string, hasJSX bool) {
		file := Scan(map[bool]string{true: "a.tsx", false: "a.ts"}[hasJSX], text)
		for offset := range min(len(text), 300) {
			head, ok := file.HeadAt(offset)
			if ok && (head.Start > head.Params || head.Params >= len(text)) {
				t.Fatalf("the head at %d is %+v", offset, head)
			}
			file.HeadOfBody(offset)
			file.HeadOfParameter(offset)
			file.Offset(file.Position(offset))
		}
	})
}
