package placeholder

import "testing"

func TestPlaceholdersOfOtherTools(t *testing.T) {
	const start = 0x1040
	for _, name := range []string{
		"", "<unknown in render.dll>", "<name omitted>", "<.text ELF section in libxul.so>", "<redacted>", "??", "[unknown]",
		"___lldb_unnamed_symbol123", "fun_1040", "FUN_00401040", "sub_180001040", "fcn.00001040", "0x1040",
	} {
		if !Is(name, start) {
			t.Errorf("%q is taken for a name", name)
		}
	}
	for _, name := range []string{
		"<Mesh as Draw>::draw", "<unknown as Draw>::draw", "<lambda>", "unknown", "fun_add", "fun_1", "sub_32", "sub_2040",
		"?draw@ns@@YAXH@Z", "__lldb_init", "FUN_00401041",
	} {
		if Is(name, start) {
			t.Errorf("%q is taken for a placeholder", name)
		}
	}
}
