package export

import "tokay/model/internal/redact"

// Removal says what to take out before a profile is shared. Removals lists its fields.
type Removal = redact.Options

// RemovalInfo describes one kind of removal, for a flag of the command and a box in the window.
type RemovalInfo struct {
	// Flag is the name of the command's flag, without its dashes.
	Flag string
	// Label names what is removed in a word or two.
	Label string
	// Description says what is removed. It is a phrase that can follow the word "remove".
	Description string
	// Option returns the field of a Removal that turns this removal on.
	Option func(*Removal) *bool
}

// Removals returns every kind of removal.
func Removals() []RemovalInfo {
	return []RemovalInfo{
		{
			Flag: "remove-urls", Label: "URLs", Description: "URLs, site names, and IP and e-mail addresses",
			Option: func(r *Removal) *bool { return &r.URLs },
		},
		{
			Flag: "remove-paths", Label: "File paths", Description: "file paths",
			Option: func(r *Removal) *bool { return &r.Paths },
		},
		{
			Flag: "remove-screenshots", Label: "Screenshots", Description: "screenshots",
			Option: func(r *Removal) *bool { return &r.Screenshots },
		},
		{
			Flag: "remove-preferences", Label: "Preferences", Description: "the values of preferences and of telemetry",
			Option: func(r *Removal) *bool { return &r.Preferences },
		},
		{
			Flag: "remove-extensions", Label: "Add-ons", Description: "the names, IDs and URLs of add-ons",
			Option: func(r *Removal) *bool { return &r.Extensions },
		},
		{
			Flag: "remove-private", Label: "Private windows", Description: "all that private windows did",
			Option: func(r *Removal) *bool { return &r.Private },
		},
		{
			Flag: "remove-text", Label: "Free text", Description: "free text, such as log messages and CSS selectors",
			Option: func(r *Removal) *bool { return &r.FreeText },
		},
	}
}

// RemoveAll returns the Removal for sharing a profile, in which every kind of removal is on.
func RemoveAll() Removal {
	var all Removal
	for _, info := range Removals() {
		*info.Option(&all) = true
	}
	return all
}
