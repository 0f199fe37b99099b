//go:build cgo

// Package main shows a window of Tokay's first size with nothing in it. The benchmark of starting up
// subtracts its time, which is that of Fyne and OpenGL.
package main

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"
)

func main() {
	window := app.New().NewWindow("Empty")
	window.Resize(fyne.NewSize(1280, 720))
	window.ShowAndRun()
}
