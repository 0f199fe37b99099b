package markers

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"

	"tokay/internal/app/viewstate"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
	"tokay/ui/internal/command"
	"tokay/ui/internal/view"
)

// markerCommands are what can be done with the markers on screen.
func markerCommands() []command.For[*markersView] {
	return []command.For[*markersView]{
		{
			Label: "Select the Marker's Range",
			When:  (*markersView).showsSelectedInterval,
			Run:   (*markersView).markSelectedRange,
		},
		{
			Label: "Keep Samples Inside Markers of This Name",
			When:  (*markersView).showsSelectedInterval,
			Run:   (*markersView).keepSamplesInsideNamesakes,
		},
		{
			Label: "Keep Samples Inside All Listed Markers",
			When:  (*markersView).showsMarkers,
			Run:   (*markersView).keepSamplesInsideListed,
		},
		{
			Label:  "Follow to the Other End",
			Letter: 'o',
			When:   (*markersView).mayFollow,
			Run:    (*markersView).followForward,
		},
		{
			Label:  "Follow Backwards",
			Letter: 'O',
			When:   (*markersView).mayFollow,
			Run:    (*markersView).followBackward,
		},
		{
			Label: "Group…",
			When:  func(v *markersView) bool { return v.showsMarkers() && v.options().layout != asLog },
			Run:   func(v *markersView) { v.groupingButton.Tap() },
		},
		{
			Label: "Copy Details",
			When:  (*markersView).showsMarkers,
			Run:   func(v *markersView) { v.host.Copy(v.details.Sheet.Text()) },
		},
	}
}

// menuCommands is the Markers menu.
func menuCommands(current func() any) []command.Command {
	var layoutCommands []command.For[*markersView]
	for _, each := range layouts {
		layoutCommands = append(layoutCommands, command.For[*markersView]{
			Label:   each.title,
			When:    func(v *markersView) bool { return v.offers(each.layout) },
			Run:     func(v *markersView) { v.setLayout(each.layout) },
			Checked: func(v *markersView) bool { return v.onScreen() && v.options().layout == each.layout },
		})
	}
	return slices.Concat(
		command.Bind(current, layoutCommands...),
		command.Separator,
		command.Bind(current, markerCommands()...),
	)
}

func (v *markersView) showMenu(at fyne.Position) {
	v.host.Overlays().ShowMenu(at, command.ItemsFor(v, markerCommands()...)...)
}

func (v *markersView) onScreen() bool            { return v.host.State().View == viewID }
func (v *markersView) showsMarkers() bool        { return v.onScreen() && len(v.inRange) > 0 }
func (v *markersView) hasSelectedInterval() bool { return v.selected.End > v.selected.Start }
func (v *markersView) showsSelectedInterval() bool {
	return v.showsMarkers() && v.hasSelectedInterval()
}

func (v *markersView) markSelectedRange() {
	if v.hasSelectedInterval() {
		view.MarkRange(v.host, analysis.Range{Start: v.selected.Start, End: v.selected.End})
	}
}

func (v *markersView) keepSamplesInsideListed() {
	label := "Inside markers"
	search := v.options().search
	if search != "" {
		label = "Inside “" + search + "”"
	}
	v.keepSamplesInside(label, v.inRange, func(marker.Marker) bool { return true })
}

func (v *markersView) keepSamplesInsideNamesakes() {
	name := v.selected.Name
	v.keepSamplesInside("Inside "+name, v.found.markers, func(m marker.Marker) bool { return m.Name == name })
}

// keepSamplesInside narrows the call tree to the times of the wanted ones among some markers.
func (v *markersView) keepSamplesInside(label string, markers []marker.Marker, wanted func(marker.Marker) bool) {
	v.narrowing.Start(func(context.Context) (func(), error) {
		kept := slices.DeleteFunc(slices.Clone(markers), func(m marker.Marker) bool { return !wanted(m) })
		// Nil would set no limit, whereas markers that cover no time keep no sample.
		during := append([]analysis.Range{}, marker.Covered(kept)...)
		narrow := func(state *viewstate.State) { state.Narrow(viewstate.Step{Label: label, During: during}) }
		return func() {
			if v.onScreen() {
				v.host.Jump(narrow)
			}
		}, nil
	})
}
