package perfscript

import (
	"regexp"
	"strconv"
	"strings"

	"tokay/internal/model/importing"
	"tokay/internal/model/location"
	"tokay/model"
)

// frame is what a line "ADDRESS NAME+OFFSET (LIBRARY)" says. All but the address is optional.
type frame struct {
	address uint64
	name    string // empty if perf knew none
	library string // a path; empty if perf knew none, and for an inlined call
	file    string // with line, from the line that -F +srcline adds
	line    int32

	// inChain is set for a frame of a call chain, for which perf prints a position in the library's
	// file. A sample's only frame has the address that it had in memory.
	inChain  bool
	isCaller bool
}

const unknown = "[unknown]"

// cutAddress takes the first word off a frame. A tab follows it in the text of simpleperf's report_sample.py.
func cutAddress(text string) (address, rest string) {
	text = strings.TrimSpace(text)
	end := strings.IndexAny(text, " \t")
	if end < 0 {
		return text, ""
	}
	return text[:end], strings.TrimSpace(text[end:])
}

// laterFields matches a frame with its library, and then more fields, such as registers or an instruction.
var laterFields = regexp.MustCompile(`^(.*? \([/\[].*?\)) `)

// withoutLaterFields serves the frame in a header, which need not end its line.
func withoutLaterFields(text string) string {
	if strings.HasSuffix(text, ")") || !strings.Contains(text, ") ") {
		return text
	}
	parts := laterFields.FindStringSubmatch(text)
	if parts == nil {
		return text
	}
	return parts[1]
}

func parseFrame(text string) (frame, bool) {
	digits, rest := cutAddress(text)
	address, err := strconv.ParseUint(digits, 16, 64)
	if err != nil {
		return frame{}, false
	}
	name, library := cutLibrary(rest)
	offsetAt := strings.LastIndex(name, "+0x")
	if offsetAt >= 0 && isHex(name[offsetAt+len("+0x"):]) {
		name = name[:offsetAt]
	}
	name = symbolVersion.ReplaceAllString(name, "")
	if name == unknown {
		name = ""
	}
	if library == unknown || library == "inlined" {
		library = ""
	}
	return frame{address: address, name: importing.FunctionName(name), library: importing.Text(library)}, true
}

// symbolVersion is the end of "memcpy@@GLIBC_2.14".
var symbolVersion = regexp.MustCompile(`@@?[A-Z][A-Z0-9]*_[\w.]+$`)

// libraryOffset is what -F +dsoff adds to a library.
var libraryOffset = regexp.MustCompile(`\+0x[0-9a-f]+$`)

// cutLibrary works from the right, since names hold spaces and brackets. It leaves alone the parameters of
// a function whose library was not printed, because no space comes before those.
func cutLibrary(text string) (name, library string) {
	if !strings.HasSuffix(text, ")") {
		return text, ""
	}
	depth := 0
	for at := len(text) - 1; at >= 0; at-- {
		switch text[at] {
		case ')':
			depth++
		case '(':
			depth--
		}
		if depth > 0 {
			continue
		}
		if at > 0 && text[at-1] != ' ' {
			break
		}
		library = libraryOffset.ReplaceAllString(text[at+1:len(text)-1], "")
		return strings.TrimSpace(text[:at]), strings.TrimSuffix(library, " (deleted)")
	}
	return text, ""
}

// sourceLine matches the line that -F +srcline prints under a frame. Without debug information it holds
// a library and an offset, a function and an offset, or question marks.
var sourceLine = regexp.MustCompile(`^  (\S.*:\d+|\S.*\[[0-9a-f]+\]|\S.*\+\d+|:0|\?\?:\?)` +
	`( \(discriminator \d+\))?( \(inlined\))?$`)

// setSource reports false if the line is not one of those.
func (f *frame) setSource(line string) bool {
	parts := sourceLine.FindStringSubmatch(line)
	if parts == nil {
		return false
	}
	file, number, found := location.CutNumber(parts[1], ":")
	if found && number > 0 {
		f.file = importing.Text(file)
		f.line = number
	}
	return true
}

func (f *frame) inKernel() bool {
	const kernelStart = 0xffff << 48
	return f.address >= kernelStart || strings.HasPrefix(f.library, "[kernel")
}

// canBeNamed reports whether a binary could name a frame that perf could not.
func (f *frame) canBeNamed() bool {
	// Older versions of perf print addresses in memory in a chain too. Those of a library are far larger.
	const largestFile = 1 << 32
	isFile := strings.HasPrefix(f.library, "/") && !strings.HasPrefix(f.library, "//") &&
		!strings.HasSuffix(f.library, ".map")
	return f.inChain && isFile && f.address < largestFile
}

const categoryIdle = importing.FirstOwnCategory

func (f *frame) addTo(b *importing.Builder, inIdleThread bool) model.FrameID {
	category := importing.CategoryUser
	switch {
	case f.inKernel() && inIdleThread:
		category = categoryIdle
	case f.inKernel():
		category = importing.CategoryKernel
	}
	switch {
	case f.name != "":
		return b.NamedFrame(model.Func{Name: f.name, Lib: b.LibAt(f.library), File: f.file}, f.line, category)
	case f.canBeNamed():
		address := model.Address{Value: f.address, Space: model.FileOffset}
		// perf has stepped back from a return address only if it unwound the stack itself, and the text does not
		// say whether it did. One more byte is inside the call either way, but it is no evidence about a binary.
		if f.isCaller && f.address > 0 {
			address.Value--
		}
		return b.AddressFrame(importing.FrameIn(category), b.LibAt(f.library), address)
	}
	return b.UnnamedFrame(f.address, category)
}
