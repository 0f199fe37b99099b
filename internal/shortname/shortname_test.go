package shortname

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"tokay/internal/racetest"
)

// shortForms holds full names as demanglers print them. An empty short form means that the name stays.
var shortForms = [][2]string{
	{"memcpy", ""},
	{"shop::Cache<std::pair<int, int>, shop::Order>::lookup(char const*) const &", "shop::Cache::lookup"},
	{"std::vector<int>::iterator const& find<int>(int)", "find"},
	{"decltype(auto) ns::visit<A>(A&&)", "ns::visit"},
	{"decltype ((a)>(b)) larger<int>(int, int)", "larger"},
	{"std::enable_if<(N)<(4), void>::type fill<3>()", "fill"},
	{"std::enable_if<(N > 1) && N < 4, void>::type fill<3>()", "fill"},
	{"std::enable_if<(N)>=(4), void>::type fill<5>()", "fill"},
	{"void (*handler<int>(int))(char)", "handler"},
	{"int (&row<3>(Grid&)) [3]", "row"},
	{"(anonymous namespace)::sortBy<int>(int*)", "sortBy"},
	{"void ns::(anonymous namespace)::f<int>(int)", "ns::f"},
	{"name[abi:cxx11](int)", "name"},
	{"Box<int>::~Box()", "Box::~Box"},
	{"parse(int) [clone .cold]", "parse [clone .cold]"},
	{"write(int)@plt", "write@plt"},
	{"non-virtual thunk to Box<int>::draw(int)", "non-virtual thunk to Box::draw"},
	{"invocation function for block in Box::draw(int)", "invocation function for block in Box::draw"},
	{"closure #1 in Cart.total(tax:)", "closure #1 in Cart.total"},
	{"Call<&Box::operator<>::run()", "Call::run"},

	{"Price<E>::operator<(Price<E> const&) const", "Price::operator<"},
	{"Log<E>::operator<<(int)", "Log::operator<<"},
	{"std::ostream& operator<< <int>(std::ostream&, Box<int>)", "operator<<"},
	{"bool operator< <int>(Box<int>, Box<int>)", "operator<"},
	{"bool operator><int>(Box<int>, Box<int>)", "operator>"},
	{"operator<<int>(Box<int>)", "operator<"},
	{"Ptr<A>::operator->() const", "Ptr::operator->"},
	{"Box<A>::operator<=>(Box<A> const&)", "Box::operator<=>"},
	{"Map<A>::operator[](int)", "Map::operator[]"},
	{"auto Less::operator()<int>(int, int) const", "Less::operator()"},
	{"Less::operator()", ""},
	{"operator new[](unsigned long)", "operator new[]"},
	{"Box<A>::operator unsigned int() const", "Box::operator unsigned int"},
	{"RefPtr<A>::operator A*() const &", "RefPtr::operator A*"},
	{"Box::operator std::vector<int>()", "Box::operator std::vector"},
	{"F<int>::operator void (F<int>::safe::*)()() const", "F::operator void (F::safe::*)"},
	{`operator"" _px(unsigned long long)`, `operator"" _px`},
	{"my_operator<int>(int)", "my_operator"},

	{"A::f(int) const::{lambda(Box<int>)#2}::operator()(Box<int>) const", "A::f::{lambda#2}::operator()"},
	{"auto run<int>(int)::'lambda0'(auto)::operator()<int>(int) const", "run::'lambda0'::operator()"},
	{"main()::$_1::operator()() const", "main::$_1::operator()"},
	{"f()::<lambda(int)>::operator()(int)", "f::<lambda>::operator()"},

	{"`f(void)'::`1'::<lambda_1>::operator()(int) const", "f::<lambda_1>::operator()"},
	{"ns::`anonymous namespace'::f(class ns::Box)", "ns::f"},
	{"Box<int>::`scalar deleting dtor'(unsigned int)", "Box::`scalar deleting dtor'"},
	{"`dynamic initializer for 'ns::count''(void)", "`dynamic initializer for 'ns::count''"},
	{"[thunk]: Box::draw`adjustor{16}'(void)", "[thunk]: Box::draw`adjustor{16}'"},
	{"public: virtual int __cdecl Box<class A<char>>::size(void) const __ptr64", "Box::size"},

	{"<alloc::vec::Vec<T,A> as core::ops::drop::Drop>::drop", "<alloc::vec::Vec as Drop>::drop"},
	{"<alloc::vec::Vec<u8>>::push", "alloc::vec::Vec::push"},
	{"core::ptr::drop_in_place::<fn(u8) -> a::B<u8>>", "core::ptr::drop_in_place"},
	{"a::map::<u8>::{closure#0}", "a::map::{closure#0}"},
	{"std::rt::lang_start::{{closure}}", ""},
	{"<&mut F as core::ops::FnOnce<(A, B)>>::call_once", "<&mut F as FnOnce>::call_once"},
	{"<<A<u8> as b::B>::C as d::D>::f", "<<A as B>::C as D>::f"},
	{"<[a::B<u8>]>::len", "<[a::B]>::len"},
	{"core::fmt::num::<impl core::fmt::Debug for u32>::fmt", "core::fmt::num::<impl Debug for u32>::fmt"},
	{"enum2$<core::option::Option<u8> >::map<u8>", "core::option::Option::map"},

	{"main.(*Cache[go.shape.struct { a []int }]).Get", "main.(*Cache).Get"},
	{"slices.SortFunc[go.shape.[]int,go.shape.int].func1", "slices.SortFunc.func1"},
	{"example.com/a.Map[...]", "example.com/a.Map"},
	{"net/http.(*conn).serve", ""},
	{"type:.eq.[2]interface {}", ""},
	{"std.algorithm.sort!(int[]).sort(int[])", "std.algorithm.sort.sort"},

	{"-[NSView(Drawing) drawRect:]", ""},
	{"<module> (main.py:3)", ""},
	{"JS:*draw /app/main.js:1:2", ""},
	{"java.lang.String.<init>(char[])", "java.lang.String.<init>"},
	{"libc.so[+0x12]", ""},
	{"do_syscall_64_[k]", ""},
	{"(root)", ""},
	{"<unknown>", ""},
	{"cut<off(int", ""},
}

func TestOf(t *testing.T) {
	for _, pair := range shortForms {
		full, want := pair[0], pair[1]
		if want == "" {
			want = full
		}
		if got := Of(full); got != want {
			t.Errorf("%s\n got %s\nwant %s", full, got, want)
		}
	}
}

func TestCut(t *testing.T) {
	for _, each := range []struct {
		name string
		room int
		want string
	}{
		{"mozilla::dom::Element::Focus", 28, "mozilla::dom::Element::Focus"},
		{"mozilla::dom::Element::Focus", 16, "…Element::Focus"},
		{"mozilla::dom::Element::Focus", 5, "Focus"},
		{"mozilla::dom::Element::Focus", 4, "Foc…"},
		{"mozilla::dom::Element::Focus", 1, ""},
		{"Frame::ReflowInlineFramesTwice", 15, "ReflowI…esTwice"},
		{"shop::run::{lambda#1}::operator()", 29, "…run::{lambda#1}::operator()"},
		{"net/http.(*conn).serve.func1", 13, "…serve.func1"},
		{"shop::Cache::lookup · shop::Order", 22, "…lookup · shop::Order"},
	} {
		got := Cut(each.name, func(text string) bool { return utf8.RuneCountInString(text) <= each.room })
		if got != each.want {
			t.Errorf("%s in %d letters is %q, want %q", each.name, each.room, got, each.want)
		}
	}
}

func TestVariant(t *testing.T) {
	for _, wanted := range []map[string]string{
		{"C<int, a::Order>::f(int)": "Order", "C<int, a::Offer>::f(int)": "Offer"},
		{"f(int)": "", "f(int, bool)": "bool"},
		{"f()": "", "f() const": "const"},
		{"f(A&)": "&", "f(A*)": "*"},
		{"f<A>(int)": "A, int", "f<A>(long)": "A, long", "f<B>(int)": "B, int", "f<B>(long)": "B, long"},
		{"f(Item)": "Item", "f(ItemList)": "ItemList", "f(a::X)": "a::X"},
	} {
		var sorted []string
		for name := range wanted {
			sorted = append(sorted, name)
		}
		slices.Sort(sorted)
		for name, want := range wanted {
			if got := Variant(name, sorted); got != want {
				t.Errorf("%s among %q is %q, want %q", name, sorted, got, want)
			}
		}
	}
}

// Work that grew with the square of these lengths would not end before the test's time ran out.
func TestLongNames(t *testing.T) {
	racetest.Skip(t, "shortening starts no goroutine")
	for _, part := range []string{"<", "(", "`", "a<(", "<a as ", "a() ", "a b", "{lambda", "a::<", "f() &", "a[b]"} {
		name := strings.Repeat(part, 1<<18) + "()"
		if short := Of(name); short == "" || len(short) > len(name) {
			t.Errorf("many of %q became %d bytes", part, len(short))
		}
	}
}

func FuzzOf(f *testing.F) {
	for _, pair := range shortForms {
		f.Add(pair[0], "f<int>()")
	}
	f.Fuzz(func(t *testing.T, name, other string) {
		short := Of(name)
		if short == "" && name != "" || !isSubsequence(short, name) {
			t.Fatalf("%q became %q", name, short)
		}
		if utf8.ValidString(name) && !utf8.ValidString(short) {
			t.Fatalf("%q lost a part of a letter: %q", name, short)
		}
		fits := func(text string) bool { return utf8.RuneCountInString(text) <= len(other) }
		if cut := Cut(short, fits); !fits(cut) {
			t.Fatalf("%q does not fit in %d letters", cut, len(other))
		}
		Variant(name, []string{min(name, other), max(name, other)})
	})
}

func isSubsequence(part, whole string) bool {
	for at := range len(part) {
		found := strings.IndexByte(whole, part[at])
		if found < 0 {
			return false
		}
		whole = whole[found+1:]
	}
	return true
}
