package sourcefile

import "testing"

func TestKeyIsEqualForOneFileOnly(t *testing.T) {
	for _, test := range []struct {
		a, b string
		same bool
	}{
		{"/src/net/../util.c", "/src/./util.c", true},
		{`C:\Src\Util.cpp`, "c:/src/util.cpp", true},
		{"/obj/dist/include/Vector.h", "/src/mfbt/Vector.h", true},
		{"/usr/include/c++/12/vector", "/usr/lib/gcc/../../include/c++/12/vector", true},
		{"/src/net/util.c", "/src/disk/util.c", false},
		{"/src/net/mod.rs", "/src/disk/mod.rs", false},
		{"/src/a.h", "/src/b.h", false},
		{"/src/A.c", "/src/a.c", false},
	} {
		if same := Key(test.a) == Key(test.b); same != test.same {
			t.Errorf("%s and %s are the same file: %v", test.a, test.b, same)
		}
	}
}
