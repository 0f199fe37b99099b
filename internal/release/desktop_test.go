//go:build cgo

package release

import (
	"tokay/app"
	"tokay/ui/desktop"
)

// The record of exported names is made without a C compiler, so it lacks this package.
var _ func([]app.Input, app.Options) error = desktop.Run
