package release

import (
	"tokay/model/export"
	"tokay/model/gecko"
)

// These types are aliases of internal ones, and scripts/check-api.sh does not look inside those.
// This file stops compiling if one of them loses a field or a method, or stops being comparable.
var (
	_       = export.Removal{URLs: true, Paths: true, Screenshots: true} == export.Removal{}
	_ error = &gecko.ArchiveError{Names: []string{}}
)
