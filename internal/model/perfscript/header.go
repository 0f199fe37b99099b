package perfscript

import (
	"strconv"
	"strings"

	"tokay/internal/model/importing"
)

// header is the line that starts a sample. Which of its fields are present depends on perf script's -F:
//
//	COMM [PID/]TID [CPU] MISC DATE SECONDS: PERIOD EVENT: TRACE ADDRESS NAME+OFFSET (LIBRARY)
type header struct {
	comm, pid, tid string
	cpu            string // with its brackets
	ms             float64
	period         float64
	event          string
	// trace holds the fields of sched:sched_switch, and whatever follows them.
	trace string
	// frame is the text of the only frame, in a recording without call chains.
	frame string

	hasTime, hasPeriod bool
	// record is the kind and the details of a line that is no sample, as in "PERF_RECORD_LOST lost 12".
	record string
}

// isIdle reports whether the thread is the one that a CPU runs when it has nothing to do.
func (h *header) isIdle() bool { return h.tid == "0" || h.tid == "" && h.comm == importing.IdleName }

// startsSample tells a header from a comment or from JSON, where a thread's name begins as those do.
func (h *header) startsSample() bool {
	const longestName = 15
	return h.hasTime && h.tid != "" && h.event != "" && len(h.comm) <= longestName
}

// word is a run of characters in a line. Its width includes the spaces before it.
type word struct {
	text       string
	start, end int
	width      int
}

// perf pads each number to a fixed width, which tells them apart where no other field does.
// These widths include the space before the number.
const (
	addressWidth = 17
	periodWidth  = 11
)

// maxWords is more than all fields before a sample's frame take. The rest of a line is not split.
const maxWords = 64

func splitWords(line string, words []word) []word {
	for end := 0; len(words) < maxWords; {
		rest := strings.TrimLeft(line[end:], " \t")
		if rest == "" {
			break
		}
		start := len(line) - len(rest)
		size := strings.IndexAny(rest, " \t")
		if size < 0 {
			size = len(rest)
		}
		words = append(words, word{text: rest[:size], start: start, end: start + size, width: start + size - end})
		end = start + size
	}
	return words
}

// parseHeader takes any line for a header, since a thread's name may be all that it holds.
func parseHeader(line string) header {
	var h header
	var buffer [maxWords]word
	words := splitWords(line, buffer[:0])
	words, h.frame = cutFrame(line, words)

	timeAt := indexOf(words, isTime)
	if timeAt < 0 {
		h.setThread(line, h.cutUntimed(line, words))
		return h
	}
	seconds, _ := strconv.ParseFloat(strings.TrimSuffix(words[timeAt].text, ":"), 64) // isTime has checked it.
	h.ms = seconds * 1000
	h.hasTime = true
	h.setThread(line, words[:timeAt])
	h.setEvent(line, words[timeAt+1:])
	return h
}

// cutFrame takes a frame off the end of a line. If an address of data comes before that of the code, it skips that.
func cutFrame(line string, words []word) (before []word, frame string) {
	first := indexOf(words, isAddress)
	if first < 0 {
		return words, ""
	}
	last := first
	for last+1 < len(words) && isAddress(words[last+1]) {
		last++
	}
	return words[:first], line[words[last].start:]
}

// setEvent takes the words after the time.
func (h *header) setEvent(line string, words []word) {
	if len(words) > 0 && isDecimal(words[0].text) {
		h.setPeriod(words[0])
		words = words[1:]
	}
	switch {
	case len(words) == 0:
	case isRecord(words[0]):
		h.record = line[words[0].start:]
	case isEvent(words[0]):
		h.event = strings.TrimSuffix(words[0].text, ":")
		if importing.IsSchedSwitch(h.event) {
			h.trace = line[words[0].end:]
		}
		// Where the padding was lost, as in a mail, a frame is still known by its library.
		hasFrame := len(words) > 2 && isHex(words[1].text) && strings.HasSuffix(line, ")")
		if h.frame == "" && hasFrame {
			h.frame = line[words[1].start:]
		}
	}
}

// cutUntimed takes the event and the period off the words of a line without a time, and returns the rest.
func (h *header) cutUntimed(line string, words []word) []word {
	// A thread's name may hold colons, but an event follows a number unless the line has none.
	eventAt := indexOf(words, isRecord)
	for i := 1; i < len(words) && eventAt < 0; i++ {
		previous := words[i-1].text
		if isEvent(words[i]) && (isThreadID(previous) || isCPU(previous)) {
			eventAt = i
		}
	}
	if eventAt < 0 && len(words) > 0 && isEvent(words[len(words)-1]) {
		eventAt = len(words) - 1
	}
	if eventAt >= 0 {
		h.setEvent(line, words[eventAt:])
		words = words[:eventAt]
	}
	if len(words) == 0 {
		return nil
	}
	last := words[len(words)-1]
	isPadded := last.width >= periodWidth || len(words) == 1 && last.width == periodWidth-1
	if isDecimal(last.text) && isPadded {
		h.setPeriod(last)
		return words[:len(words)-1]
	}
	return words
}

func (h *header) setPeriod(number word) {
	period, err := strconv.ParseUint(number.text, 10, 64)
	h.period = float64(period)
	h.hasPeriod = err == nil
}

// setThread reads the words before the time from the right, because a thread's name may hold anything.
func (h *header) setThread(line string, words []word) {
	endsIn := func(fits func(string) bool) bool { return len(words) > 0 && fits(words[len(words)-1].text) }
	if len(words) > 1 && isDate(words[len(words)-2].text) && endsIn(isTimeOfDay) {
		words = words[:len(words)-2]
	}
	if len(words) > 1 && endsIn(isMisc) {
		previous := words[len(words)-2].text
		if isThreadID(previous) || isCPU(previous) {
			words = words[:len(words)-1]
		}
	}
	if endsIn(isCPU) {
		h.cpu = words[len(words)-1].text
		words = words[:len(words)-1]
	}
	if endsIn(isThreadID) {
		id := words[len(words)-1].text
		words = words[:len(words)-1]
		h.tid = id
		pid, tid, hasPID := strings.Cut(id, "/")
		if hasPID {
			h.pid, h.tid = pid, tid
		}
	}
	if len(words) > 0 {
		h.comm = line[words[0].start:words[len(words)-1].end]
	}
}

func indexOf(words []word, fits func(word) bool) int {
	for i := range words {
		if fits(words[i]) {
			return i
		}
	}
	return -1
}

func isAddress(w word) bool { return w.width >= addressWidth && isHex(w.text) }

func isEvent(w word) bool { return len(w.text) > 1 && strings.HasSuffix(w.text, ":") }

func isRecord(w word) bool { return strings.HasPrefix(w.text, "PERF_RECORD_") }

func isTime(w word) bool {
	const mostSecondDigits, fewestDecimals = 11, 3
	number, hasColon := strings.CutSuffix(w.text, ":")
	seconds, decimals, _ := strings.Cut(number, ".")
	return hasColon && isDecimal(seconds) && isDecimal(decimals) &&
		len(seconds) <= mostSecondDigits && len(decimals) >= fewestDecimals
}

// isDate and isTimeOfDay recognise the two words of the field tod, as in "2025-01-31 12:30:07.440987".
func isDate(text string) bool {
	return len(text) == len("2025-01-31") && text[4] == '-' && text[7] == '-'
}

func isTimeOfDay(text string) bool { return strings.Count(text, ":") == 2 }

// isThreadID accepts the -1 of a thread that has just exited.
func isThreadID(text string) bool {
	isID := func(id string) bool { return isDecimal(id) || id == "-1" }
	first, second, hasPID := strings.Cut(text, "/")
	return isID(first) && (!hasPID || isID(second))
}

func isCPU(text string) bool {
	return len(text) > 2 && text[0] == '[' && text[len(text)-1] == ']' && isDecimal(strings.Trim(text, "[-]"))
}

// isMisc recognises the letters that say whether a sample is of the kernel, of a guest and so on.
func isMisc(text string) bool { return len(text) <= 3 && strings.Trim(text, "KUHGgMESp") == "" }

func isDecimal(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// addressDigits is the length of the highest addresses, which are the kernel's.
const addressDigits = 16

func isHex(text string) bool {
	return text != "" && len(text) <= addressDigits && strings.Trim(text, "0123456789abcdef") == ""
}
