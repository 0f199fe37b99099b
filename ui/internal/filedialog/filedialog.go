// Package filedialog asks the user for a path through the system's own dialog. It never
// opens a file, whereas Fyne's save dialog empties its target before anyone writes.
package filedialog

// Kind is what is asked for.
type Kind uint8

// The kinds.
const (
	File Kind = iota
	Folder
	Save
)

// Request is a question for the user.
type Request struct {
	Kind  Kind
	Title string
	// Start is the folder to begin in or, for Save, the path to suggest.
	Start string
}
