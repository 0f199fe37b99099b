package kallsyms

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"tokay/symbolicate/internal/object"
	"tokay/symbolicate/internal/sample"
)

const list = `0000000000000000 A fixed_percpu_data
ffffffff9a200000 T _stext
ffffffff9a200000 T _text
ffffffff9a200000 T startup_64
ffffffff9a200100 T __sched_text_start
ffffffff9a200100 t __schedule_with_a_long_name
ffffffff9a200180 t $x
ffffffff9a200200 t copy.isra.0
ffffffff9a200300 W weak_hook
ffffffff9a200340 T _etext
ffffffff9a300000 D table
ffffffff9a400000 T _sinittext
ffffffff9a400000 T start_kernel
ffffffff9a400080 T _einittext
ffffffffc0a01200 t ext4_write	[ext4]
ffffffffc0a00010 t ext4_read	[ext4]
ffffffffc0a08000 d ext4_table	[ext4]
ffffffffc0b00000 t other	[xfs]
`

func namesAt(t *testing.T, text, module string, addresses ...uint64) []string {
	t.Helper()
	file, err := Open(object.Source{Data: []byte(text), Member: module})
	if err != nil {
		t.Fatal(err)
	}
	names := make([]string, len(addresses))
	for i, location := range sample.Lookup(t, file, addresses...).Locations {
		if len(location.Calls) > 0 {
			names[i] = location.Calls[0].Name
		}
	}
	return names
}

func TestNames(t *testing.T) {
	for form, text := range map[string]string{
		"plain":          list,
		"from Windows":   "\uFEFF" + strings.ReplaceAll(list, "\n", "\r\n"),
		"from a console": strings.ReplaceAll(list, "\t", "    "),
		"without _text":  strings.Replace(list, "T _text\n", "T startup_64\n", 1),
	} {
		if !Sniff([]byte(text)) {
			t.Errorf("%s: it is not recognised", form)
		}
		got := namesAt(t, text, "", 0, 0x1ff, 0x200, 0x33f, 0x340, 0x100000, 0x200010, 0x200080, 0x26800010)
		want := []string{"startup_64", "__schedule_with_a_long_name", "copy", "weak_hook", "", "", "start_kernel", "", ""}
		if !slices.Equal(got, want) {
			t.Errorf("%s: the kernel has %q", form, got)
		}
		got = namesAt(t, text, "[ext4]", 0, 0x10, 0x11ff, 0x1200, 0x2000)
		if !slices.Equal(got, []string{"", "ext4_read", "ext4_read", "ext4_write", ""}) {
			t.Errorf("%s: the module has %q", form, got)
		}
	}
}

func TestRefusals(t *testing.T) {
	hidden := []byte(strings.Repeat("0000000000000000 T _text\n0000000000000000 t ext4_read\t[ext4]\n", 2))
	for _, c := range []struct {
		source object.Source
		want   error
	}{
		{object.Source{Data: hidden}, ErrHidden},
		{object.Source{Data: hidden, Member: "[ext4]"}, ErrHidden},
		{object.Source{Data: []byte(list), Member: "[btrfs]"}, ErrNoModule},
		{object.Source{Data: []byte(list[:200])}, errNoKernel},
		{object.Source{Data: make([]byte, maxSize+1)}, errTooLarge},
	} {
		_, err := Open(c.source)
		if !errors.Is(err, c.want) {
			t.Errorf("got %v, want %v", err, c.want)
		}
	}
}

func TestAPerfMapIsNoList(t *testing.T) {
	if Sniff([]byte("40001000 a first\n40001010 20 second\n40001030 b third\n40001040 c fourth\n")) {
		t.Error("it is taken for a list of kernel symbols")
	}
}

func FuzzKallsyms(f *testing.F) {
	f.Add([]byte(list), "")
	f.Add([]byte(list), "[ext4]")
	f.Fuzz(func(t *testing.T, text []byte, module string) {
		Sniff(text)
		file, err := Open(object.Source{Data: text, Member: module})
		if err == nil {
			sample.Lookup(t, file, 0, 0x10, 0x200, 0x200010, 1<<64-1)
		}
	})
}
