//go:build cgo && !darwin

package desktop

import "tokay/ui"

// receiveDocuments has nothing to do where a double-clicked file arrives as an argument.
func receiveDocuments(*ui.Window) {}
