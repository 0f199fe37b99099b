// Package clocale keeps Fyne from printing an error at the start of every command when the
// locale is C.UTF-8, as it is in most containers. Fyne reads the locale while it is
// initialised; this package imports so little that its turn comes earlier.
package clocale

import (
	"cmp"
	"os"
	"strings"
)

func init() {
	locale := cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG"))
	if strings.HasPrefix(locale, "C.") && os.Getenv("LANGUAGE") == "" {
		_ = os.Setenv("LANGUAGE", "en") // fails only for a malformed name
	}
}
