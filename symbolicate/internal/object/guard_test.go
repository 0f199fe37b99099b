package object

import (
	"strings"
	"testing"

	"tokay/internal/crash"
)

func TestPanicIsAnInternalErrorWithItsStack(t *testing.T) {
	var table map[int]int
	var list []int
	for name, bug := range map[string]func(){
		"nil map":      func() { table[0] = 1 },
		"out of range": func() { list[0] = 1 },
		"explicit":     func() { panic("unreachable") },
	} {
		err := Parallel(t.Context(), 4, func(int) error {
			bug()
			return nil
		})
		found := crash.Find(err)
		if found == nil || !strings.Contains(found.Stack, "guard_test.go") {
			t.Errorf("%s: got %v, want an internal error with the stack of the bug", name, err)
			continue
		}
		if IsDamage(err) || strings.Contains(err.Error(), "damaged") {
			t.Errorf("%s: the file is blamed: %v", name, err)
		}
	}
}
