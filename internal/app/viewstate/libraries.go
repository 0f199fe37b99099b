package viewstate

import "tokay/model"

// The options of the Libraries view that other parts of the window change.
const (
	// ScriptOption holds the key of the selected script. No library is selected while it is set.
	ScriptOption = "libraries.script"
	// GroupingOption is set while the view shows a breakdown in place of libraries and scripts.
	GroupingOption = "libraries.grouping"
)

// ShowLibrary goes to a library's row in the Libraries view.
func (s *State) ShowLibrary(lib model.LibID) { s.showFileRow(lib, "") }

// ShowScript goes to the row of the script with a key in the Libraries view.
func (s *State) ShowScript(key string) { s.showFileRow(model.None, key) }

func (s *State) showFileRow(lib model.LibID, script string) {
	s.View = Libraries
	s.Library = lib
	s.SetOption(ScriptOption, script)
	s.SetOption(GroupingOption, "")
}
