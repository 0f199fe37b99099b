// Package sourcepath understands the ways in which profiles and symbol files name a source file.
// It works on text alone, and touches no file.
package sourcepath

import (
	"net/url"
	"regexp"
	"strings"
)

// repositoryPath is how Mozilla's symbol files name a source: "hg:REPOSITORY:PATH:REVISION".
var repositoryPath = regexp.MustCompile(`^((?:hg|git|s3):[^:]+):([^:]+):[^:]*$`)

// Plain reduces a recorded path or URL, from any system, to parts between slashes.
func Plain(recorded string) string {
	parts := repositoryPath.FindStringSubmatch(recorded)
	if parts != nil {
		return parts[1] + "/" + parts[2]
	}
	if !strings.Contains(recorded, "://") {
		return strings.ReplaceAll(recorded, `\`, "/")
	}
	address, err := url.Parse(recorded)
	switch {
	case err != nil:
		return strings.ReplaceAll(recorded, `\`, "/")
	case address.Scheme == "file":
		return address.Path
	}
	return address.Scheme + "://" + address.Host + address.Path
}
