package pathname

import (
	"regexp"
	"strings"
)

// The rules are those of "Naming Files, Paths, and Namespaces" in Microsoft's Win32 documentation.
var (
	// deviceName matches the name of a device, which stays one whatever extension follows.
	deviceName = regexp.MustCompile(`(?i)^(CON|PRN|AUX|NUL|CONIN\$|CONOUT\$|(COM|LPT)[0-9¹²³]) *(\.|$)`)
	// refusedCharacter also matches a last dot or space, which Windows would drop.
	refusedCharacter = regexp.MustCompile(`[<>:"/\\|?*\x00-\x1f]|[. ]$`)
)

// ForWindows returns a name that Windows takes for an ordinary file. That is the name itself if it is one already.
func ForWindows(name string) string {
	name = refusedCharacter.ReplaceAllString(name, "_")
	if deviceName.MatchString(name) {
		return "_" + name
	}
	return name
}

// PathForWindows is ForWindows for each name of a clean path with slashes.
func PathForWindows(slashed string) string {
	names := strings.Split(slashed, "/")
	for i, name := range names {
		names[i] = ForWindows(name)
	}
	return strings.Join(names, "/")
}
