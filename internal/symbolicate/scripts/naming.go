package scripts

import (
	"cmp"
	"strings"
	"unicode/utf16"

	"tokay/internal/symbolicate/jstext"
	"tokay/internal/symbolicate/sourcemap"
	"tokay/model"
)

const (
	// maxLead is how much longer the start of a generated function can be than that of the original, as when
	// an arrow function becomes "exports.name = function ".
	maxLead = 32
	// The lengths of "()=>" and "() => {", after which the body of an arrow function without parameters begins.
	shortestEmptyHead = 4
	longestEmptyHead  = 7
)

// mappedFunc is a function with the segments around its start.
type mappedFunc struct {
	id    model.FuncID
	start sourcemap.Position
	sourcemap.Answer
}

// lead is how far before the function its segment begins, and gap is how far after its start the next one does.
func (fn *mappedFunc) lead() int { return int(fn.start.Column - fn.Column) }
func (fn *mappedFunc) gap() int  { return int(fn.Next.Column - fn.start.Column) }

// nextMayTell reports whether the next segment can be that of the first parameter or of the body. Some
// bundlers, such as Vite, give an arrow function no segment of its own.
func (fn *mappedFunc) nextMayTell() bool {
	return fn.Next.Mapped && fn.gap() <= longestEmptyHead && (!fn.Exists || fn.lead() > 0)
}

// source returns the source in which to look for the function.
func (fn *mappedFunc) source() (int32, bool) {
	if fn.nextMayTell() {
		return fn.Next.Source, true
	}
	return fn.Source, fn.Mapped
}

// nameFunctions names the functions that lie in one source, and counts them as evidence.
func (n *namer) nameFunctions(index int32, funcs []mappedFunc) {
	source := n.source(index)
	text := jstext.Scan(source.address, source.Content)
	n.lacksText = n.lacksText || source.Content == ""
	for _, fn := range funcs {
		recorded := n.profile.Funcs[fn.id].Name
		var name string
		segment := fn.Segment
		if text == nil {
			name = n.nameFromEntry(fn, recorded)
		} else {
			name, segment = n.nameFromText(fn, text, index)
		}
		if !segment.Mapped || n.parsed.Sources[segment.Source].URL == "" {
			continue
		}
		if name != "" {
			n.named++
		}
		n.names.Funcs[fn.id] = model.ScriptFunc{
			Name:        cmp.Or(name, recorded),
			ScriptPlace: n.placeOf(segment),
			Ignored:     n.source(segment.Source).ignored,
		}
	}
}

// nameFromEntry takes the segment's entry in "names" if the segment covers just the function's own name,
// as in "function a(". Anywhere else, the entry is that of a parameter or of some other token.
func (n *namer) nameFromEntry(fn mappedFunc, recorded string) string {
	length := len(utf16.Encode([]rune(recorded)))
	if fn.lead() != length || strings.ContainsAny(recorded, "/<. (") {
		return ""
	}
	return n.parsed.Name(fn.Segment)
}

// nameFromText returns the name of the original function, or "", and a segment that gives its place.
func (n *namer) nameFromText(fn mappedFunc, text *jstext.File, source int32) (string, sourcemap.Segment) {
	if fn.Exists && fn.Column == 0 && !fn.Next.Exists {
		// The map has whole lines only. It cannot tell two functions on a line apart, and its script is not minified.
		return "", fn.Segment
	}
	segments := locatedSegments{fn, text, offsetOf(fn.Segment, text, source), offsetOf(fn.Next, text, source)}
	own, hasOwn := segments.headOfOwn()
	next, hasNext := segments.headOfNext()
	// A parameter tells more surely than a segment that begins some way before the function.
	if hasOwn && (!hasNext || next == own || fn.gap() > 1) {
		n.count(fn, source, true)
		return own.Name, fn.Segment
	}
	if hasNext {
		n.count(fn, source, true)
		segment := fn.Next
		segment.Original.Line, segment.Original.Column = text.Position(next.Params)
		return next.Name, segment
	}
	if segments.own != nowhere && fn.lead() <= maxLead {
		// For old browsers, the body of an async function becomes a function of its own.
		if around, ok := text.HeadOfBody(segments.own); ok {
			return around.Name + "/anonymous", fn.Segment
		}
	}
	if segments.isMiss(source) && jstext.IsPlain(n.source(source).address) {
		n.count(fn, source, false)
	}
	return "", fn.Segment
}

// nowhere is the offset of a segment that does not lead into the text.
const nowhere = -1

func offsetOf(segment sourcemap.Segment, text *jstext.File, source int32) int {
	offset, ok := text.Offset(segment.Original.Line, segment.Original.Column)
	if !ok || !segment.Mapped || segment.Source != source {
		return nowhere
	}
	return offset
}

// locatedSegments holds the offsets in one source that a function's own segment and the next one lead to.
type locatedSegments struct {
	fn        mappedFunc
	text      *jstext.File
	own, next int
}

func (s locatedSegments) headOfOwn() (jstext.Head, bool) {
	if s.own == nowhere {
		return jstext.Head{}, false
	}
	head, ok := s.text.HeadAt(s.own)
	// A bundler's own function, such as the wrapper around a module, has no segment of its own. It may
	// come just before the head of a function, and must not take that one's name.
	headFollows := s.next >= head.Start && s.next < head.Params
	// In "a=>()=>b", the inner function starts in the segment of the outer one's parameter.
	// A segment may still begin a space early, or at the keyword that an arrow function was given.
	hasKeyword := s.own == head.Params && s.fn.lead() >= len("function")
	isPastParameter := s.own >= head.Params && s.fn.lead() > 1 && !hasKeyword && !head.IsClass
	isNear := s.fn.lead() <= max(0, head.Params-s.own)+maxLead
	return head, ok && isNear && !headFollows && !isPastParameter
}

func (s locatedSegments) headOfNext() (jstext.Head, bool) {
	switch {
	case s.next == nowhere || !s.fn.nextMayTell():
	case s.fn.gap() == 1:
		return s.text.HeadOfParameter(s.next)
	case s.fn.gap() >= shortestEmptyHead:
		head, ok := s.text.HeadOfBody(s.next)
		return head, ok && head.IsArrow
	}
	return jstext.Head{}, false
}

// isMiss reports whether a function that was not found lies amid the code of one source, where only the
// author's own functions do.
func (s locatedSegments) isMiss(source int32) bool {
	fn := &s.fn
	isAmidSource := fn.Mapped && fn.Source == source && fn.Next.Mapped && fn.Next.Source == source
	return isAmidSource && fn.Original != sourcemap.Position{} && fn.lead() <= maxLead
}

func (n *namer) count(fn mappedFunc, index int32, landed bool) {
	n.evidence.All.add(landed)
	if source := n.source(index); !source.ignored && !isDependency(source.address) {
		n.evidence.Own.add(landed)
		n.landings = append(n.landings, landing{fn.start, landed})
	}
}
