// Package settings keeps what the window remembers between runs. The commands never read it.
package settings

import "slices"

// version goes up with every added field, because a release writes only the fields it knows.
const version = 1

const maxRecent = 10

// Settings is the content of the settings file. Its maps are never nil.
type Settings struct {
	Version int `json:"version"`

	Recent        []string `json:"recent,omitempty"`        // profiles, newest first
	SymbolFolders []string `json:"symbolFolders,omitempty"` // in the order searched

	// Fixes holds by library ID what is true of a binary in any profile.
	Fixes map[string]Fix `json:"fixes"`
	// ProfileFixes holds what is true of a library in one profile alone: its offset, and
	// its file and slice if it has no ID. It also holds the source map that was chosen for a script.
	ProfileFixes map[string]Fix `json:"profileFixes"`

	SourcePrefixes []Prefix `json:"sourcePrefixes,omitempty"` // newest first

	Servers []string `json:"servers,omitempty"` // symbol servers besides the usual ones
	// OwnServersOnly keeps the IDs of private builds from the usual servers.
	OwnServersOnly bool     `json:"ownServersOnly,omitempty"`
	AllowedHosts   []string `json:"allowedHosts,omitempty"` // hosts that the user agreed to contact

	Theme        Theme                `json:"theme,omitempty"`
	WindowWidth  float32              `json:"windowWidth,omitempty"`
	WindowHeight float32              `json:"windowHeight,omitempty"`
	Splits       map[string]float64   `json:"splits"`  // the position of each divider, by name
	Columns      map[string][]float32 `json:"columns"` // the column widths of each table, by name
}

// Fix is a saved correction to one library.
type Fix struct {
	File   string `json:"file,omitempty"`
	Arch   string `json:"arch,omitempty"`
	Offset int64  `json:"offset,omitempty"`
	// OffsetSet makes an Offset of 0 count. It takes back the offset that an export includes.
	OffsetSet bool `json:"offsetSet,omitempty"`
}

// Prefix says that sources whose recorded path starts with From are found under To.
type Prefix struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Theme is the user's choice of colours.
type Theme string

// The themes.
const (
	ThemeSystem Theme = ""
	ThemeLight  Theme = "light"
	ThemeDark   Theme = "dark"
)

func defaults() Settings {
	return Settings{
		Version:      version,
		Fixes:        map[string]Fix{},
		ProfileFixes: map[string]Fix{},
		Splits:       map[string]float64{},
		Columns:      map[string][]float32{},
	}
}

// AddRecent puts a profile at the top of the recent ones.
func (s *Settings) AddRecent(path string) {
	others := slices.DeleteFunc(s.Recent, func(other string) bool { return other == path })
	s.Recent = slices.Insert(others[:min(len(others), maxRecent-1)], 0, path)
}

// AddSourcePrefix puts a mapping first, to be tried before the others.
func (s *Settings) AddSourcePrefix(prefix Prefix) {
	others := slices.DeleteFunc(s.SourcePrefixes, func(other Prefix) bool { return other == prefix })
	s.SourcePrefixes = slices.Insert(others, 0, prefix)
}
