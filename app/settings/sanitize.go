package settings

import (
	"maps"
	"slices"
)

const (
	// maxLength is the most that a window, a panel or a column can measure. It is wider than three 4K screens.
	maxLength = 12_000
	// maxWindowArea is a little over that of an 8K screen. A window costs memory in proportion to it.
	maxWindowArea = 40_000_000
)

// forgetAbsurdValues takes out what a window could not use, so that it falls back on its defaults.
// Such values come from a file that was edited by hand or damaged.
func (s *Settings) forgetAbsurdValues() {
	width := float64(s.WindowWidth)
	height := float64(s.WindowHeight)
	if isAbsurdLength(width) || isAbsurdLength(height) || width*height > maxWindowArea {
		s.WindowWidth = 0
		s.WindowHeight = 0
	}
	maps.DeleteFunc(s.Splits, func(_ string, extent float64) bool { return isAbsurdLength(extent) })
	maps.DeleteFunc(s.Columns, func(_ string, widths []float32) bool {
		return slices.ContainsFunc(widths, func(width float32) bool { return isAbsurdLength(float64(width)) })
	})
	if s.Theme != ThemeLight && s.Theme != ThemeDark {
		s.Theme = ThemeSystem
	}
	s.Recent = withoutEmpty(s.Recent)
	s.Recent = s.Recent[:min(len(s.Recent), maxRecent)]
	s.SymbolFolders = withoutEmpty(s.SymbolFolders)
	s.Servers = withoutEmpty(s.Servers)
}

func isAbsurdLength(length float64) bool {
	return length < 0 || length > maxLength
}

func withoutEmpty(list []string) []string {
	return slices.DeleteFunc(list, func(item string) bool { return item == "" })
}
