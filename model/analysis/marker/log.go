package marker

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

const logType = "Log"

// LogLevel says how much a message of Firefox's log matters. The levels are numbered as in MOZ_LOG.
type LogLevel int

// The levels, from the most important.
const (
	LogError LogLevel = iota + 1
	LogWarning
	LogInfo
	LogDebug
	LogVerbose
)

var logLevelNames = []string{"error", "warning", "info", "debug", "verbose"}

func (l LogLevel) String() string {
	if l < LogError || l > LogVerbose {
		return ""
	}
	return logLevelNames[l-LogError]
}

// ParseLogLevel takes a level's name or its first letter, in any case, or its number. It returns 0 for anything else.
func ParseLogLevel(text string) LogLevel {
	text = strings.ToLower(text)
	for level := LogError; level <= LogVerbose; level++ {
		if text == level.String() || text == level.String()[:1] || text == strconv.Itoa(int(level)) {
			return level
		}
	}
	return 0
}

// LogEntry is one message of the log.
type LogEntry struct {
	Module string
	// Level is LogDebug if none was recorded.
	Level   LogLevel
	Message string
}

// HasLogs reports whether a thread recorded any message of the log. It is cheap.
func (x *Index) HasLogs(thread int) bool {
	return slices.Contains(x.profile.Threads[thread].Markers.Types, logType)
}

// Log returns the message that a marker holds, and reports whether it holds one.
func (x *Index) Log(m Marker) (LogEntry, bool) {
	if x.Type(m) != logType {
		return LogEntry{}, false
	}
	module := m.Name
	level := x.Text(m, "level")
	message := x.Text(m, "message")
	// Older versions of Firefox have other keys, and may write the module as "D/nsHttp".
	if message == "" {
		message = x.Text(m, "name")
		module = cmp.Or(x.Text(m, "module"), module)
	}
	letter, bareModule, hasLetter := strings.Cut(module, "/")
	if hasLetter && ParseLogLevel(letter) != 0 {
		level = letter
		module = bareModule
	}
	entry := LogEntry{Module: module, Level: cmp.Or(ParseLogLevel(level), LogDebug), Message: strings.TrimSpace(message)}
	return entry, entry.Message != ""
}
