package dialogs

import (
	"fmt"

	"fyne.io/fyne/v2"

	"tokay/ui/internal/overlay"
	"tokay/ui/internal/table"
	"tokay/ui/internal/widgets"
)

// PickMember lists the profiles in a zip. Unless the user cancels, chosen gets one of the members.
func PickMember(overlays *overlay.Layer, zipName string, members []string, chosen func(member string)) {
	list := table.New(overlays.Controls.Host, table.Column{Title: "Profile"})
	nameCell := func(row int32, _ int) table.Cell { return table.Text(members[row]) }
	list.SetRows(table.List(len(members)), nameCell, 0)
	list.OnActivate = func(int32) { overlays.Dialog().Accept() }

	title := fmt.Sprintf("%s holds %d profiles", zipName, len(members))
	open := widgets.Choice{Label: "Open", Do: func() { chosen(members[list.Selected()]) }}
	overlays.ShowDialog(title, fyne.NewSize(640, 320), list.Pane, open)
	list.Focus()
}
