package paint

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	stock "fyne.io/fyne/v2/theme"

	"tokay/ui/internal/theme"
)

func painted(text string, room float32) []byte {
	var c Canvas
	c.Reset(200, 20, 1)
	c.Text(Rect{W: room, H: 20}, text, Regular, c.Palette.Text)
	return c.Image().Pix
}

func TestWidthAgreesWithFyne(t *testing.T) {
	test.NewTempApp(t).Settings().SetTheme(stock.DefaultTheme())
	const name = "mozilla::dom::größteHelligkeit(int)"
	got, want := Regular.Width(name), fyne.MeasureText(name, theme.TextSize, fyne.TextStyle{}).Width
	if got < want*0.98 || got > want*1.02 {
		t.Errorf("the name is %v wide, and %v for Fyne", got, want)
	}
}

func TestALongTextEndsInAnEllipsis(t *testing.T) {
	test.NewTempApp(t)
	if !bytes.Equal(painted("mmmmmmmmmm", Regular.Width("mmm…")+1), painted("mmm…", 200)) {
		t.Error("the text was not cut after three letters")
	}
}

func TestControlCodesAreSpaces(t *testing.T) {
	test.NewTempApp(t)
	if !bytes.Equal(painted("a\x1bb\u202ec", 200), painted("a b c", 200)) {
		t.Error("a control code was drawn")
	}
}

func TestWrapBreaksAtSpacesThenAtPunctuation(t *testing.T) {
	room := Regular.Width("nsBlockFrame::Ref")
	for text, want := range map[string][]string{
		"nsBlockFrame::ReflowLine":    {"nsBlockFrame::", "ReflowLine"},
		"nsBlockFrame reflows a line": {"nsBlockFrame", "reflows a line"},
		"one\ntwo":                    {"one", "two"},
	} {
		if got := Regular.Wrap(text, room, 5); !slices.Equal(got, want) {
			t.Errorf("%q wraps as %q, want %q", text, got, want)
		}
	}
	if got := Regular.Wrap(strings.Repeat("x", 1000), 1, 3); len(got) != 3 {
		t.Errorf("%d lines, want the limit of 3", len(got))
	}
}

// Without a font, every missing letter is the same box.
func TestOtherScriptsAreDrawnWithSystemFonts(t *testing.T) {
	if os.Getenv("TOKAY_TEST_EMULATOR") == "wine" {
		t.Skip("Wine's folder of fonts is empty")
	}
	test.NewTempApp(t)
	LoadSystemFonts()()
	for _, pair := range [][2]string{{"שלום", "תודה"}, {"مرحبا", "شكرا"}} {
		if bytes.Equal(painted(pair[0], 200), painted(pair[1], 200)) {
			t.Errorf("%s and %s look the same", pair[0], pair[1])
		}
	}
}
