//go:build cgo

package main

import (
	"tokay/app"
	"tokay/app/cli"
	"tokay/ui/desktop"
)

func init() {
	window = func(request cli.WindowRequest) error {
		if request.Demo {
			request.Profiles = append(request.Profiles, app.Input{Demo: true})
		}
		return desktop.Run(request.Profiles, request.Options)
	}
}
