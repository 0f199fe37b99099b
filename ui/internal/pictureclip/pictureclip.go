// Package pictureclip puts a picture on the system's clipboard, since Fyne's holds only text.
// It runs no other program, and knows nothing of the window.
package pictureclip

// Write puts a PNG file's content on the clipboard. It talks to the display, so call it from a worker.
// Under X11 the picture can be pasted for as long as this program runs.
func Write(png []byte) error { return write(png) }
