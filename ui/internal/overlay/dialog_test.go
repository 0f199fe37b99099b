package overlay

import (
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"

	"tokay/ui/internal/controls"
	"tokay/ui/internal/theme"
	"tokay/ui/internal/widgets"
)

// watchedEntry notes when it loses the keyboard, which is what stops its cursor.
type watchedEntry struct {
	widget.Entry
	lostFocus bool
}

func (e *watchedEntry) FocusLost() {
	e.lostFocus = true
	e.Entry.FocusLost()
}

func TestClosingADialogStopsTheCursorOfItsTextBox(t *testing.T) {
	application := test.NewTempApp(t)
	application.Settings().SetTheme(theme.New("light"))
	host := &controls.Host{Canvas: application.NewWindow("").Canvas(), Tooltip: controls.NewTooltip()}
	layer := NewLayer(widgets.NewFactory(host, nil), func() {})
	entry := &watchedEntry{}
	entry.ExtendBaseWidget(entry)
	dialog := layer.ShowDialog("Name", fyne.NewSize(200, 40), entry)
	host.Canvas.Focus(entry)
	dialog.Close()
	if !entry.lostFocus {
		t.Error("the text box still has the keyboard")
	}
}
