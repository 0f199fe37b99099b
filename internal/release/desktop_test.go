// This file has nothing to run, and Fyne's driver takes minutes to compile again for the race detector.
//go:build cgo && !race

package release

import (
	"tokay/app"
	"tokay/ui/desktop"
)

// The record of exported names is made without a C compiler, so it lacks this package.
var _ func([]app.Input, app.Options) error = desktop.Run
