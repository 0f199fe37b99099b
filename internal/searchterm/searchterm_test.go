package searchterm

import (
	"slices"
	"testing"
)

func TestSplit(t *testing.T) {
	for search, want := range map[string][]string{
		" , a ,, b c,":          {"a", "b c"},
		"/a{1,2}/, b":           {"/a{1,2}/", "b"},
		"/int, int/":            {"/int, int/"},
		"/a/ , /b,c/":           {"/a/", "/b,c/"},
		"/[/,]x/,y":             {"/[/,]x/", "y"},
		`/a\/,b/`:               {`/a\/,b/`},
		"/src/a{1,2}/":          {"/src/a{1,2}/"},
		"-name:/a,b/,c":         {"-name:/a,b/", "c"},
		"/src/a.c, /usr/lib/":   {"/src/a.c", "/usr/lib/"},
		"/usr,/lib/":            {"/usr", "/lib/"},
		"/usr/lib/,/src/":       {"/usr/lib/", "/src/"},
		"https://a.org,b.org/":  {"https://a.org", "b.org/"},
		`/unclosed\`:            {`/unclosed\`},
		"/unclosed, other term": {"/unclosed", "other term"},
	} {
		if got := Split(search); !slices.Equal(got, want) {
			t.Errorf("%q is split into %q, want %q", search, got, want)
		}
	}
}

func TestWhichTermsAreExpressions(t *testing.T) {
	for term, want := range map[string]bool{
		"/paint/": true, "/^a|b$/": true, `/src/.*\.c$/`: true,
		"paint": false, "/": false, "//": false, "/usr/lib/": false, "/src/a.c": false, "/c++/": false,
	} {
		if got := Expression(term) != nil; got != want {
			t.Errorf("%q is an expression: %t", term, got)
		}
	}
}

func TestCheckQuotesWhatWasTyped(t *testing.T) {
	const want = "name:/(a/ is not a valid regular expression: missing closing ) in “(a”"
	if bad := Check("ok, name:/(a/"); bad == nil || bad.Error() != want {
		t.Errorf("got %v", bad)
	}
	if bad := Check("f(, /ok/, /usr/lib/"); bad != nil {
		t.Errorf("got %v", bad)
	}
}
