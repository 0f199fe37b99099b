package record

import (
	"bytes"
	"context"
	"regexp"
	"sync/atomic"
)

// tailBytes is how much of Firefox's output is kept, which is enough for a long line.
const tailBytes = 500

var unrecognizedFeature = regexp.MustCompile(`Unrecognized feature "([^"]*)"`)

// output watches what Firefox prints, which is its only way to say what went wrong.
type output struct {
	options Options
	stop    context.CancelCauseFunc
	tail    []byte
	// stopped keeps the pages of help that follow an unknown feature out of the log.
	// It also keeps out the complaints of a Firefox that we have ended.
	stopped atomic.Bool
}

func (o *output) Write(text []byte) (int, error) {
	checked := len(o.tail)
	o.tail = append(o.tail, text...)
	for _, match := range unrecognizedFeature.FindAllSubmatchIndex(o.tail, -1) {
		if match[1] > checked {
			o.onUnknownFeature(string(o.tail[match[2]:match[3]]))
		}
	}
	o.tail = o.tail[max(0, len(o.tail)-tailBytes):]
	if o.options.Log != nil && !o.stopped.Load() {
		_, _ = o.options.Log.Write(text) // A closed log must not end the recording.
	}
	return len(text), nil
}

// onUnknownFeature covers a Firefox that did not list its features beforehand. Firefox itself
// goes on without a feature that it does not know.
func (o *output) onUnknownFeature(feature string) {
	if o.options.canDoWithout(feature) {
		warnOfLack(o.options.Log, feature)
		return
	}
	o.stop(unknownFeatureError(feature))
	o.stopped.Store(true)
}

// lastLine returns the last line printed, as the end of an error message.
func (o *output) lastLine() string {
	text := bytes.TrimSpace(o.tail)
	if len(text) == 0 {
		return ""
	}
	return "; it last said: " + string(text[bytes.LastIndexByte(text, '\n')+1:])
}
