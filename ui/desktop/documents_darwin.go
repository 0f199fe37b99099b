package desktop

/*
#cgo LDFLAGS: -framework AppKit
void listenForDocuments(void);
*/
import "C"

import (
	"fyne.io/fyne/v2"

	"tokay/app"
	"tokay/ui"
)

var documents = make(chan string)

// receiveDocuments opens the files that Finder hands over, which never arrive as arguments.
// It must be called before the window is shown, since that delivers the first of them.
func receiveDocuments(window *ui.Window) {
	C.listenForDocuments()
	// From a goroutine of its own, fyne.Do holds the call back until Fyne's loop runs.
	go func() {
		for path := range documents {
			fyne.Do(func() { window.Open(app.Input{Path: path}) })
		}
	}()
}

//export documentArrived
func documentArrived(path *C.char) { documents <- C.GoString(path) }
