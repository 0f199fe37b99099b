package speedscope

import "regexp"

// Keys tell the format from others that are JSON objects. A processed profile has "shared" too, but no frames in it.
var Keys = []string{"profiles", "shared.frames"}

var telling = regexp.MustCompile(`speedscope\.app|"shared"\s*:\s*\{\s*"frames"|` +
	`"(?:sampled|evented|startValue)"|"(?:samples|events)"\s*:\s*\[`)

// SniffStrictly passes over the many files of settings that have "profiles" too.
func SniffStrictly(head []byte) bool { return telling.Match(head) }
