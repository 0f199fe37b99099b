package markers

import (
	"cmp"
	"context"
	"strings"

	"fyne.io/fyne/v2"

	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/model/analysis/marker"
	"tokay/ui/internal/cells"
	"tokay/ui/internal/command"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/table"
)

// logControls belong to the layout that lists the log messages of all threads.
type logControls struct {
	owner        *markersView
	moduleButton *controls.Button
	levelButton  *controls.Button
	copyButton   *controls.Button
}

func newLogControls(owner *markersView) *logControls {
	factory := owner.host.Controls()
	c := &logControls{owner: owner}
	c.moduleButton = factory.DropDown("", c.moduleItems)
	c.levelButton = factory.DropDown("", c.levelItems)
	c.copyButton = factory.Button("Copy Log", "Copy the listed messages as MOZ_LOG text", c.copyLog)
	return c
}

func (c *logControls) objects() []fyne.CanvasObject {
	current := c.owner.options()
	c.moduleButton.SetText(cmp.Or(current.logModule, allModules))
	c.levelButton.SetText(levelTitle(current.logLevel))
	return []fyne.CanvasObject{c.moduleButton, c.levelButton, c.copyButton}
}

const allModules = "All modules"

func levelTitle(level marker.LogLevel) string {
	switch level {
	case 0, marker.LogVerbose:
		return "All levels"
	case marker.LogError:
		return "Errors only"
	}
	return "Down to " + level.String()
}

// choice returns a menu item that sets an option.
func (c *logControls) choice(label, option, value string) *fyne.MenuItem {
	host := c.owner.host
	return command.CheckedItem(label, host.State().Option(option) == value, func() {
		host.Navigate(func(state *viewstate.State) { state.SetOption(option, value) })
	})
}

func (c *logControls) moduleItems() []*fyne.MenuItem {
	items := []*fyne.MenuItem{c.choice(allModules, viewstate.LogModule, "")}
	if c.owner.found != nil {
		for _, module := range c.owner.found.logModules {
			items = append(items, c.choice(module, viewstate.LogModule, module))
		}
	}
	return items
}

func (c *logControls) levelItems() []*fyne.MenuItem {
	items := []*fyne.MenuItem{c.choice(levelTitle(0), viewstate.LogLevel, "")}
	for level := marker.LogDebug; level >= marker.LogError; level-- {
		items = append(items, c.choice(levelTitle(level), viewstate.LogLevel, level.String()))
	}
	return items
}

func (c *logControls) copyLog() {
	v := c.owner
	messages := v.inRange
	v.copying.Start(func(context.Context) (func(), error) {
		var text strings.Builder
		for _, m := range messages {
			text.WriteString(report.LogLine(v.profile, v.index, m) + "\n")
		}
		return func() { v.host.Copy(text.String()) }, nil
	})
}

// logCell shows a message with its source. Like markerCell, it may be called by a worker.
func (v *markersView) logCell(m marker.Marker) table.Cell {
	entry, _ := v.index.Log(m)
	source := cells.Dim(report.LogSource(v.profile, m, entry) + "  ").Spans
	return table.Cell{Spans: append(source, paint.Span{Text: entry.Message})}
}
