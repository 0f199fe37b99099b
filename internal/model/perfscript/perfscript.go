// Package perfscript reads the text that Linux's "perf script" prints, with its default fields or others.
//
// The format is defined by the manual page perf-script(1). A sample is a header line, and then
// one indented line for each frame, from the leaf to the root.
package perfscript

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tokay/internal/model/importing"
	"tokay/internal/model/intern"
	"tokay/internal/model/unpack"
	"tokay/model"
)

// Format is the value of model.Meta.Format.
const Format = "perf-script"

// Read reads the samples of one event. If event is empty, that is importing.WallTime, or else
// the first that is not of switches.
// With salvage, a file that was cut off gives the samples before the cut.
func Read(content *unpack.Content, event string, salvage bool) (*model.Profile, error) {
	r := &reader{
		builder: importing.NewBuilder(Format, content.Budget()),
		texts:   map[string]int32{},
		frameAt: map[frame]int32{},
	}
	err := importing.EachLine(content.Reader, r.addLine)
	if err == nil {
		err = r.endSample()
	}
	err = r.builder.Salvage(err, salvage, len(r.samples.events) > 0)
	if err != nil {
		return nil, err
	}
	if r.lost > 0 {
		r.builder.Warn(fmt.Sprintf("perf lost %d records while it recorded, so some samples are missing", r.lost))
	}
	return r.finish(event)
}

type reader struct {
	builder  *importing.Builder
	samples  sampleTable
	switches switchTable
	lost     uint64

	// The frames of all events are kept apart from the profile, which gets only those of the chosen one.
	// A stack knows a frame by its index, and one of the idle thread by the complement of that.
	stacks  importing.PendingStacks
	frames  []frame
	frameAt map[frame]int32
	// Most lines of a file are repeats, so each distinct one is parsed once.
	texts map[string]int32

	// The sample that is being read, if isOpen.
	isOpen bool
	header header
	chain  []int32 // indexes into frames, from the leaf on
	// headerIsIndented is set if there are no call chains, so that an indented line is the next header.
	headerIsIndented bool
}

func (r *reader) addLine(line []byte, hasEnd bool) error {
	known, isKnown := r.texts[string(line)]
	if isKnown {
		return r.addToChain(known)
	}
	text := string(line)
	switch {
	case strings.TrimSpace(text) == "":
		return r.endSample()
	case r.isComment(text):
		r.addComment(text)
		return nil
	case !hasEnd && !r.looksComplete(text):
		return unpack.ErrCutOff
	case r.addSource(text):
		return r.builder.Charge(0)
	case r.isFrame(text):
		return r.addFrame(text)
	}
	return r.beginSample(text)
}

// looksComplete judges a last line without a line end, which perf never leaves but an editor may.
func (r *reader) looksComplete(text string) bool {
	if strings.HasSuffix(text, ")") {
		return true
	}
	printsLibraries := slices.ContainsFunc(r.frames, func(f frame) bool { return f.library != "" })
	return !printsLibraries && (r.isFrame(text) || parseHeader(text).frame != "")
}

// isComment takes only lines before the first sample, since a thread's name may begin with # too.
func (r *reader) isComment(text string) bool {
	if text[0] != '#' || r.isOpen || len(r.samples.events) > 0 {
		return false
	}
	h := parseHeader(text)
	return !h.startsSample()
}

// addComment keeps what --header says about the machine.
func (r *reader) addComment(text string) {
	key, value, _ := strings.Cut(importing.Text(text[1:]), ":")
	value = strings.TrimSpace(value)
	meta := &r.builder.Profile().Meta
	switch strings.TrimSpace(key) {
	case "os release":
		meta.OSCPU = "Linux " + value
	case "arch":
		meta.ABI = value
	case "cpudesc":
		meta.CPU = value
	case "nrcpus online":
		meta.LogicalCPUs, _ = strconv.Atoi(value) // It stays 0, for unknown.
	}
}

// isFrame also accepts a frame that no tab precedes. An editor may have turned that into spaces, and
// simpleperf's report_sample.py only pads the address.
func (r *reader) isFrame(text string) bool {
	if text[0] == '\t' {
		return true
	}
	if !r.isOpen || r.headerIsIndented {
		return false
	}
	address, _ := cutAddress(text)
	isPadded := text[0] == ' ' || len(address) == addressDigits
	return isPadded && isHex(address) && !parseHeader(text).hasTime
}

func (r *reader) addFrame(text string) error {
	parsed, isFrame := parseFrame(text)
	if !isFrame {
		return fmt.Errorf("a frame must begin with an address, but this one begins with %.40q", strings.TrimSpace(text))
	}
	parsed.inChain = true
	index := r.indexOf(parsed)
	r.texts[text] = index
	err := r.builder.Charge(importing.FrameMemory + len(text))
	if err != nil {
		return err
	}
	return r.addToChain(index)
}

func (r *reader) indexOf(f frame) int32 { return intern.Index(r.frameAt, f, &r.frames, f) }

func (r *reader) addToChain(index int32) error {
	if !r.isOpen && r.expectsTimes() {
		r.builder.Warn(strayLines)
		return nil
	}
	if !r.isOpen { // No field of the header was asked for.
		r.isOpen = true
		r.header = header{}
	}
	if len(r.chain) == 1 && !r.frames[r.chain[0]].inChain {
		r.chain = r.chain[:0] // The address in the header was that of some data.
	}
	if len(r.chain) == importing.MaxDepth {
		return importing.ErrTooDeep
	}
	r.chain = append(r.chain, index)
	return nil
}

// addSource reports whether the text is the source line of the frame before it.
func (r *reader) addSource(text string) bool {
	if len(r.chain) == 0 || !strings.HasPrefix(text, "  ") {
		return false
	}
	last := &r.chain[len(r.chain)-1]
	located := r.frames[*last]
	if !located.setSource(text) || parseHeader(text).frame != "" {
		return false
	}
	*last = r.indexOf(located)
	return true
}

const strayLines = "some lines are neither samples nor frames, and were left out"

func (r *reader) expectsTimes() bool { return r.samples.hasTimes || r.header.hasTime }

func (r *reader) beginSample(text string) error {
	h := parseHeader(text)
	// Some fields take lines of their own, and perf's messages land here if both of its outputs go to one file.
	if !h.hasTime && h.record == "" && r.expectsTimes() {
		r.builder.Warn(strayLines)
		return nil
	}
	err := r.endSample()
	if err != nil {
		return err
	}
	if h.record != "" {
		r.countLost(h.record)
		return r.followSwitches(&h, model.None)
	}
	r.isOpen = true
	r.header = h
	r.headerIsIndented = text[0] == ' ' && h.frame != ""
	only, hasFrame := parseFrame(withoutLaterFields(h.frame))
	if hasFrame {
		r.chain = append(r.chain, r.indexOf(only))
	}
	return nil
}

func (r *reader) countLost(record string) {
	count, isLoss := strings.CutPrefix(record, "PERF_RECORD_LOST lost ")
	if isLoss {
		lost, _ := strconv.ParseUint(strings.TrimSpace(count), 10, 32) // What is no number counts as none.
		r.lost += lost
	}
}

func (r *reader) endSample() error {
	if !r.isOpen {
		return nil
	}
	knownStacks := r.stacks.Len()
	stack := r.stackOfChain()
	r.isOpen = false
	r.chain = r.chain[:0]
	memory, err := r.samples.add(&r.header, stack)
	if err != nil {
		return err
	}
	err = r.builder.Charge(memory + (r.stacks.Len()-knownStacks)*importing.RowMemory)
	if err != nil {
		return err
	}
	return r.followSwitches(&r.header, stack)
}

func (r *reader) followSwitches(h *header, stack importing.PendingStack) error {
	memory, err := r.switches.follow(h, stack)
	if err != nil {
		return err
	}
	return r.builder.Charge(memory)
}

func (r *reader) stackOfChain() importing.PendingStack {
	stack := importing.PendingStack(model.None)
	isIdle := r.header.isIdle()
	var caller frame
	for depth, index := range slices.Backward(r.chain) {
		f := r.frames[index]
		// An inlined call is in the library of the function that holds it, which has the same address.
		if f.library == "" && f.name != "" && f.address == caller.address && caller.library != "" {
			f.library = caller.library
			index = r.indexOf(f)
		}
		if f.name == "" && depth > 0 {
			f.isCaller = true
			index = r.indexOf(f)
		}
		if isIdle {
			index = ^index
		}
		stack = r.stacks.Add(stack, index)
		caller = f
	}
	return stack
}
