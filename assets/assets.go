// Package assets holds the files that are built into Tokay.
package assets

import (
	"embed"
	"io/fs"
)

// Icon is the application's icon as a PNG, rendered from icon.svg at 512 pixels.
//
//go:embed icon.png
var Icon []byte

// DemoProfile is a gzipped recording, by Firefox, of the slow page in DemoPage.
//
//go:embed demo/profile.json.gz
var DemoProfile []byte

//go:embed demo/symbols/*.sym demo/page
var demo embed.FS

// DemoPage holds the files that Firefox loaded from DemoOrigin during DemoProfile.
var DemoPage, _ = fs.Sub(demo, "demo/page") // Fails only for a malformed path.

// DemoOrigin is where DemoPage was served.
const DemoOrigin = "http://localhost:8000/"

// DemoSymbols holds, at its top level, a Breakpad file for the one library that has frames in DemoProfile.
var DemoSymbols, _ = fs.Sub(demo, "demo/symbols") // Fails only for a malformed path.

// ScalableIcon is the icon as an SVG.
//
//go:embed icon.svg
var ScalableIcon []byte

// DesktopEntry is the freedesktop.org menu entry, which runs "tokay" from PATH.
//
//go:embed desktop/tokay.desktop
var DesktopEntry string

// MIMETypes defines the types of profiles for the freedesktop.org MIME database.
//
//go:embed desktop/tokay.xml
var MIMETypes []byte
