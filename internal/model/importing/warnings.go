package importing

import (
	"strings"

	"tokay/model"
)

// carriedMark begins a warning that an export has kept. Without it, "the file is cut off" would blame the export.
const carriedMark = "in the file that this was exported from: "

// Warnings returns what another profiler's recording lacks, such as lost records. The profile may be
// that recording, or an export of it.
func Warnings(p *model.Profile) []string {
	var warnings []string
	for _, warning := range p.Warnings {
		original, isCarried := strings.CutPrefix(warning, carriedMark)
		if isCarried || p.Meta.IsImported() {
			warnings = append(warnings, original)
		}
	}
	return warnings
}

// Carried words one of those warnings for the reader of an export.
func Carried(warning string) string { return carriedMark + warning }
