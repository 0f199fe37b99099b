package ui

import (
	"tokay/ui/internal/view"
	"tokay/ui/internal/views/calltree"
	"tokay/ui/internal/views/findings"
	"tokay/ui/internal/views/flame"
	"tokay/ui/internal/views/functions"
	"tokay/ui/internal/views/health"
	"tokay/ui/internal/views/info"
	"tokay/ui/internal/views/libraries"
	"tokay/ui/internal/views/markers"
	"tokay/ui/internal/views/network"
	"tokay/ui/internal/views/stackchart"
)

// views is the table of views, in the order of their tabs. A new view is one package and one row.
// The row gives it a tab, an item in the View menu and a key: the next digit, unless it has a Key of its own.
var views = []view.Spec{
	findings.Spec,
	calltree.Spec,
	calltree.InvertedSpec,
	functions.Spec,
	flame.Spec,
	stackchart.Spec,
	markers.Spec,
	network.Spec,
	libraries.Spec,
	health.Spec,
	info.Spec,
}
