package cli

import "strconv"

// counted prints "1 library" or "2 libraries". Unlike report.Counted it puts no commas into
// the number, because scripts read these lines.
func counted(count int, one, many string) string {
	if count == 1 {
		return "1 " + one
	}
	return strconv.Itoa(count) + " " + many
}

func milliseconds(time float64) string { return strconv.FormatFloat(time, 'f', 3, 64) }
