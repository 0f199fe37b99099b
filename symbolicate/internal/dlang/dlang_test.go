package dlang

import (
	"strings"
	"testing"
)

// The names are those of "c++filt -s dlang", less their parameters and template arguments.
var spellings = map[string]string{
	"_Dmain":                        "D main",
	"_D8geometry4areaFiiZi":         "geometry.area",
	"_D8geometry6Circle5scaleMFdZv": "geometry.Circle.scale",
	"_D8geometry6Circle6__ctorMFNaNbNcNfdZSQBk6Circle":   "geometry.Circle.this",
	"_D8geometry6Circle6__initZ":                         "geometry.Circle.__init",
	"_D3app5outerFiZ5innerMFNaNbZi":                      "app.outer.inner",
	"_D3app5outerFAyaZ9__lambda2MFiZb":                   "app.outer.__lambda2",
	"_D3std4conv__T2toTiZ__TQjTAyaZQqFNaNfQlZi":          "std.conv.to!(...).to!(...).to",
	"_D3std4conv10__T2toTAaZ2toFiZAa":                    "std.conv.to!(...).to",
	"_D3app__T4sortVAyaa5_61203c2062Vi7VdeA8P1ZQBhFAiZv": "app.sort!(...).sort",
	"_D3app__T3mapS_DQo3incFiZiZQsFHAyaPiDxFZvG4hZv":     "app.map!(...).map",
	"_D3app__T1fVHiiA1i1i2ZQnFKiJiLiMPiYv":               "app.f!(...).f",
}

func TestDemangle(t *testing.T) {
	for symbol, want := range spellings {
		if got, _ := Demangle(symbol); got != want {
			t.Errorf("%s is %q, want %q", symbol, got, want)
		}
	}
}

func TestOtherTextIsRefused(t *testing.T) {
	deep := "_D1f" + strings.Repeat("P", 100_000) + "i"
	for _, text := range []string{"", "_D", "_DYNAMIC", "_D3D_Init", "_D99f", "_D1fFiZiX", "_D1fQa", "_D1fQz", deep} {
		if got, ok := Demangle(text); ok {
			t.Errorf("%.40s is %q", text, got)
		}
	}
}

func FuzzDemangleD(f *testing.F) {
	for symbol := range spellings {
		f.Add(symbol)
	}
	f.Fuzz(func(t *testing.T, symbol string) {
		if name, ok := Demangle(symbol); ok == (name == "") || len(name) > maxLength {
			t.Errorf("got %d bytes and %v", len(name), ok)
		}
	})
}
