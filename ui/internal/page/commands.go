package page

import (
	"slices"

	"fyne.io/fyne/v2"

	"tokay/app"
	"tokay/internal/app/viewstate"
	"tokay/model/analysis"
	"tokay/ui/internal/command"
	"tokay/ui/internal/dialogs"
	"tokay/ui/internal/filters"
	"tokay/ui/internal/timeline"
	"tokay/ui/internal/view"
)

// ViewSwitches go to each of some views. Of those without a key of their own, the first ten get a digit.
func ViewSwitches(specs []view.Spec) []command.For[*Page] {
	var commands []command.For[*Page]
	numbered := 0
	for _, spec := range specs {
		key := spec.Key
		if key == nil {
			key = command.Numbered(command.Ctrl, numbered)
			numbered++
		}
		commands = append(commands, command.For[*Page]{
			Label:   spec.Title,
			Key:     key,
			When:    func(p *Page) bool { return p.Offers(spec.ID) },
			Run:     func(p *Page) { p.ShowView(spec.ID) },
			Checked: func(p *Page) bool { return p.state.View == spec.ID },
		})
	}
	return commands
}

// FilterCommands do what the buttons above the view do.
func FilterCommands() []command.For[*Page] {
	var commands []command.For[*Page]
	for _, each := range filters.Implementations {
		commands = append(commands, command.For[*Page]{
			Label:   each.Label,
			Run:     func(p *Page) { p.setImplementation(each.Value) },
			Checked: func(p *Page) bool { return p.state.Filters.Implementation == each.Value },
		})
	}
	for _, each := range filters.Switches {
		commands = append(commands, command.For[*Page]{
			Label:   each.Label,
			When:    func(p *Page) bool { return p.offersSwitch(each) },
			Run:     func(p *Page) { p.flip(each) },
			Checked: func(p *Page) bool { return each.IsOn(p.state.Filters) },
		})
	}
	for i := range commands {
		commands[i].Key = command.Numbered(command.Alt, i)
	}
	for _, each := range filters.Times {
		commands = append(commands, command.For[*Page]{
			Label:   each.Label,
			Run:     func(p *Page) { p.setTime(each.Value) },
			Checked: func(p *Page) bool { return p.state.Filters.CPU == each.Value },
		})
	}
	return append(commands, command.For[*Page]{
		Label: "Choose a Browser Tab…",
		When:  func(p *Page) bool { return len(p.views.selector.tabs) > 0 },
		Run:   func(p *Page) { p.views.selector.openMenu() },
	}, command.For[*Page]{
		Label: "Choose an Event…",
		When:  func(p *Page) bool { return len(p.doc.Profile.Meta.Events) > 1 },
		Run:   func(p *Page) { p.views.eventButton.OnKey(fyne.KeySpace) },
	})
}

// SourceCommands choose what is weighed.
func SourceCommands() []command.For[*Page] {
	var commands []command.For[*Page]
	for index, label := range filters.SourceLabels {
		source := analysis.Source(index)
		commands = append(commands, command.For[*Page]{
			Label:   label,
			Run:     func(p *Page) { p.setSource(source) },
			When:    func(p *Page) bool { return slices.Contains(p.filters.sources, source) },
			Checked: func(p *Page) bool { return p.state.Filters.Source == source },
		})
	}
	return commands
}

// ColorCommand chooses what the colours of the tracks and the charts stand for.
func ColorCommand() command.For[*Page] {
	isOn := func(p *Page) bool { return p.state.ColorBy().MeansLibrary(p.doc.Profile) }
	return command.For[*Page]{
		Label:   "Colour by Library",
		Run:     func(p *Page) { p.Navigate(func(state *viewstate.State) { state.ColorByLibrary(!isOn(p)) }) },
		Checked: isOn,
	}
}

// NavigationCommands invert the view, and move through the history.
func NavigationCommands() []command.For[*Page] {
	return []command.For[*Page]{
		{
			Label:  "Invert",
			Letter: 'i',
			When:   func(p *Page) bool { return p.ViewSpec().Invert != nil },
			Run:    func(p *Page) { p.Jump(p.ViewSpec().Invert) },
		},
		{
			Label: "Back",
			Key:   command.Alt(fyne.KeyLeft),
			When:  func(p *Page) bool { return p.history.CanGoBack() },
			Run:   (*Page).goBack,
		},
		{
			Label: "Forward",
			Key:   command.Alt(fyne.KeyRight),
			When:  func(p *Page) bool { return p.history.CanGoForward() },
			Run:   (*Page).goForward,
		},
	}
}

// TimelineCommands returns the Timeline menu. It acts on the *Page that current returns.
func TimelineCommands(current func() any) []command.Command {
	currentTimeline := func() any {
		p, isPage := current().(*Page)
		if !isPage || !p.hasTimes() {
			return nil
		}
		return p.timeline
	}
	removeLast := command.For[*Page]{
		Label: "Remove the Last Breadcrumb",
		Key:   command.Bare(fyne.KeyBackspace),
		Run:   (*Page).removeLastBreadcrumb,
	}
	return slices.Concat(timeline.Commands(currentTimeline), command.Bind(current, removeLast))
}

// UndoCommand takes back the last fix, which has a name if there is one.
func UndoCommand(name string) command.For[*Page] {
	return command.For[*Page]{
		Label: "Undo " + name,
		Key:   &fyne.ShortcutUndo{},
		When:  func(p *Page) bool { return p.snapshot.Undo != "" },
		Run:   func(p *Page) { p.Edit((*app.Document).Undo) },
	}
}

// RedoCommand makes again the fix that was taken back, which has a name if there is one.
func RedoCommand(name string) command.For[*Page] {
	return command.For[*Page]{
		Label: "Redo " + name,
		Key:   &fyne.ShortcutRedo{},
		When:  func(p *Page) bool { return p.snapshot.Redo != "" },
		Run:   func(p *Page) { p.Edit((*app.Document).Redo) },
	}
}

// FinderCommand goes to a function by a few letters of its name.
var FinderCommand = command.For[*Page]{
	Label: "Go to Function…",
	Key:   command.Ctrl(fyne.KeyP),
	When:  func(p *Page) bool { return p.result != nil },
	Run:   (*Page).showFinder,
}

func (p *Page) showFinder() {
	dialogs.FindFunction(p.Scope, p.result, func(function *analysis.Function) {
		in := viewstate.CallTree
		if p.ViewSpec().HasNodes {
			in = p.state.View
		}
		p.ShowFunction(function, in)
	})
}

// HandleKey acts on the keys that mean the same in every view, and reports whether this is one.
func (p *Page) HandleKey(key fyne.KeyName) bool {
	switch {
	case key == fyne.KeyEscape && p.code.IsOpen():
		p.code.Close()
	case key == fyne.KeyEscape:
		view.ClearRange(p)
	case key == fyne.KeyBackspace:
		p.removeLastBreadcrumb()
	default:
		return false
	}
	return true
}
