package release

import "tokay/model/export"

// Removal is an alias of an internal type, and scripts/check-api.sh does not look inside those.
// The comparison keeps the type comparable.
var _ = export.Removal{URLs: true, Paths: true, Screenshots: true} == export.Removal{}
