package cli

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// number prints a weight or a time, with no more than three decimals.
func number(value float64) string {
	return strconv.FormatFloat(cmp.Or(math.Round(value*1000)/1000, 0), 'f', -1, 64)
}

func percent(part, whole float64) string {
	if whole == 0 {
		return ""
	}
	return strconv.FormatFloat(100*part/whole, 'f', 1, 64) + "%"
}

// counted prints "1 library" or "2 libraries".
func counted(count int, one, many string) string {
	if count == 1 {
		return "1 " + one
	}
	return strconv.Itoa(count) + " " + many
}

// someOf lists the first few names.
func someOf(names []string) string {
	const shown = 3
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}

func milliseconds(time float64) string { return strconv.FormatFloat(time, 'f', 3, 64) }

func exact(weight float64) string { return strconv.FormatFloat(weight, 'f', -1, 64) }
