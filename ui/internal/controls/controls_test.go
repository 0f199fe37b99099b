package controls

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
	"weak"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"

	"tokay/ui/internal/paint"
	"tokay/ui/internal/theme"
)

// newHost returns a host, and the keys that its controls have passed on to the window.
func newHost(t *testing.T) (*Host, *[]fyne.KeyName) {
	application := test.NewTempApp(t)
	application.Settings().SetTheme(theme.New("light"))
	var unused []fyne.KeyName
	return &Host{
		Canvas:  application.NewWindow("").Canvas(),
		Tooltip: NewTooltip(),
		Now:     func() time.Time { return time.Unix(0, 0) },
		OnKey:   func(key fyne.KeyName) { unused = append(unused, key) },
	}, &unused
}

func mouseAt(x, y float32) *desktop.MouseEvent {
	return &desktop.MouseEvent{PointEvent: fyne.PointEvent{Position: fyne.NewPos(x, y)}, Button: desktop.MouseButtonPrimary}
}

func click(on desktop.Mouseable, x, y float32) {
	on.MouseDown(mouseAt(x, y))
	on.MouseUp(mouseAt(x, y))
}

func TestAButtonAnswersClicksAndKeysUnlessDisabledOrReleased(t *testing.T) {
	host, unused := newHost(t)
	taps := 0
	button := NewButton(host, Outlined, "Go", func() { taps++ })
	button.Resize(button.MinSize())
	click(button, 3, 3)
	button.TypedKey(&fyne.KeyEvent{Name: fyne.KeySpace})
	button.TypedKey(&fyne.KeyEvent{Name: fyne.KeyEscape})
	button.SetEnabled(false)
	click(button, 3, 3)
	button.SetEnabled(true)
	host.Release()
	button.Tap()
	if taps != 2 || !slices.Equal(*unused, []fyne.KeyName{fyne.KeyEscape}) {
		t.Errorf("there were %d taps, and the window got %v", taps, *unused)
	}
}

func TestASurfaceTellsClicksFromDoubleClicksAndDrags(t *testing.T) {
	host, _ := newHost(t)
	surface := NewSurface(host, nil)
	surface.Resize(fyne.NewSize(100, 100))
	var events []string
	surface.OnClick = func(at Press) { events = append(events, fmt.Sprint("click ", at.X, " ", at.Double)) }
	surface.OnDrag = func(from Press, x, _ float32) { events = append(events, fmt.Sprint("drag ", from.X, " ", x)) }

	click(surface, 10, 10)
	click(surface, 11, 10)
	click(surface, 50, 10)
	surface.MouseDown(mouseAt(70, 10))
	surface.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{Position: fyne.NewPos(90, 10)}})
	surface.MouseUp(mouseAt(90, 10))
	surface.MouseDown(mouseAt(20, 10))
	surface.MouseUp(mouseAt(200, 10)) // Letting go elsewhere is no click.

	want := []string{"click 10 false", "click 11 true", "click 50 false", "drag 70 90"}
	if !slices.Equal(events, want) {
		t.Errorf("got %q, want %q", events, want)
	}
}

func TestARowGivesTheSpareWidthToOneObjectAndSkipsHiddenOnes(t *testing.T) {
	newHost(t)
	left, hidden, middle, right := AtLeast(50, 20), AtLeast(500, 20), AtLeast(0, 20), AtLeast(30, 10)
	hidden.Hide()
	Row(30, middle, left, hidden, middle, right).Resize(fyne.NewSize(300, 30))
	// The margins are 10 and the gaps 6, so the middle has 300 - 20 - 12 - 80.
	if middle.Size().Width != 188 || right.Position() != fyne.NewPos(260, 10) {
		t.Errorf("the middle is %v, and the right is at %v", middle.Size(), right.Position())
	}
}

func TestAFlowWrapsWhatDoesNotFit(t *testing.T) {
	newHost(t)
	first, second, third := AtLeast(80, 0), AtLeast(80, 0), AtLeast(80, 0)
	Flow(first, second, third).Resize(fyne.NewSize(200, 100))
	sameRow := second.Position().Y == first.Position().Y
	wrapped := third.Position().X == first.Position().X && third.Position().Y > first.Position().Y
	if !sameRow || !wrapped {
		t.Errorf("they are at %v, %v and %v", first.Position(), second.Position(), third.Position())
	}
}

func TestASplitsPanelKeepsItsSizeButLeavesRoomForTheContent(t *testing.T) {
	host, _ := newHost(t)
	panel, content := AtLeast(0, 0), AtLeast(0, 0)
	split := NewSplit(host, Right, 300, panel, content)
	for windowWidth, want := range map[float32]float32{2000: 300, 1000: 300, 700: 238} {
		split.Resize(fyne.NewSize(windowWidth, 500))
		if got := panel.Size().Width; got < want-1 || got > want {
			t.Errorf("in %v the panel has %v, want %v", windowWidth, got, want)
		}
	}
	split.ShowPanel(false)
	if content.Size() != split.Size() {
		t.Errorf("without the panel, the content has %v of %v", content.Size(), split.Size())
	}
}

func TestAScrollReachesEveryRowOfMillions(t *testing.T) {
	const rows, rowHeight = 5_000_000, 20
	var scroll Scroll
	scroll.Fit(paint.Rect{W: 100, H: 200}, rows*rowHeight)
	scroll.Reveal((rows-2)*rowHeight, rowHeight)
	if scroll.Offset != (rows-1)*rowHeight-200 {
		t.Errorf("the offset is %v", scroll.Offset)
	}
	grabbed := scroll.Press(Press{X: 95, Y: 0})
	if !grabbed || scroll.Offset != 0 {
		t.Errorf("a press at the top of the bar leads to %v", scroll.Offset)
	}
}

func TestASheetsLinksWorkFromTheKeyboard(t *testing.T) {
	host, _ := newHost(t)
	followed := ""
	sheet := NewSheet(host, func(page *Page) {
		page.Heading("Files")
		page.Fact("Empty", "")
		for _, name := range []string{"first", "second"} {
			page.Line(Line{Fields: []Field{{Spans: paint.Plain(name)}}, OnTap: func() { followed = name }})
		}
	})
	sheet.Resize(fyne.NewSize(300, 300))
	for _, key := range []fyne.KeyName{fyne.KeyDown, fyne.KeyDown, fyne.KeyReturn} {
		sheet.TypedKey(&fyne.KeyEvent{Name: key})
	}
	if followed != "second" || sheet.Text() != "FILES\nfirst\nsecond\n" {
		t.Errorf("%q was followed in %q", followed, sheet.Text())
	}
}

func TestALabelThatIsCutOffShowsWholeInATooltip(t *testing.T) {
	host, _ := newHost(t)
	text := strings.Repeat("long ", 20)
	label := NewHint(host, text)
	for width, want := range map[float32]string{50: text, 2000: ""} {
		label.Resize(fyne.NewSize(width, ButtonHeight))
		label.Render(int(width), ButtonHeight)
		label.MouseMoved(mouseAt(5, 5))
		if got := host.Tooltip.Text(); got != want {
			t.Errorf("at %v the tooltip is %q", width, got)
		}
	}
}

func TestAReleasedSurfaceLetsGoOfItsPixels(t *testing.T) {
	host, _ := newHost(t)
	surface := NewSurface(host, nil)
	surface.Render(100, 100)
	pixels := weak.Make(surface.canvas.Image())
	host.Release()
	runtime.GC()
	if pixels.Value() != nil {
		t.Error("the pixels are still in memory")
	}
	runtime.KeepAlive(surface) // as Fyne's caches do
}
