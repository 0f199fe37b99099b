// Package folded reads folded stacks: one line of "root;caller;leaf COUNT" for each stack.
//
// The format is defined by FlameGraph's flamegraph.pl. A file is one thread, and has no times.
package folded

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"tokay/internal/model/importing"
	"tokay/internal/model/unpack"
	"tokay/model"
)

// Format is the value of model.Meta.Format.
const Format = "folded"

// maxCount keeps the sum of all counts finite. It is that of a 64-bit counter.
const maxCount = 1 << 64

// Read reads a profile. With salvage, a file that was cut off gives the lines before the cut.
func Read(content *unpack.Content, salvage bool) (*model.Profile, error) {
	r := &reader{
		builder: importing.NewBuilder(Format, content.Budget()),
		frames:  map[string]model.FrameID{},
		rows:    map[model.StackID]int{},
		thread:  model.NewThread("All stacks"),
	}
	err := importing.EachLine(content.Reader, r.addLine)
	err = r.builder.Salvage(err, salvage, len(r.rows) > 0)
	if err != nil {
		return nil, err
	}
	if r.strayLines > 0 {
		r.builder.Warn(fmt.Sprintf("lines that do not end in a space and a count are left out: %d, starting with line %d",
			r.strayLines, r.firstStray))
	}
	r.builder.Profile().Meta.NoTimes = true
	r.thread.IsMain = true
	r.thread.Samples.Unit = model.CountOf("samples")
	r.builder.AddThread(r.thread)
	return r.builder.Finish()
}

type reader struct {
	builder *importing.Builder
	frames  map[string]model.FrameID // by their text
	rows    map[model.StackID]int
	thread  model.Thread

	lines, strayLines int
	firstStray        int // the number of its line
}

func (r *reader) addLine(line []byte, hasEnd bool) error {
	r.lines++
	frames, count, found := cutCount(line)
	switch {
	case found:
		return r.addStack(frames, count)
	case isBlankOrComment(line):
		return nil
	case !hasEnd:
		return unpack.ErrCutOff
	}
	// A profiler's messages often land among its stacks.
	r.strayLines++
	r.firstStray = cmp.Or(r.firstStray, r.lines)
	return nil
}

// cutCount splits a line at its last space.
func cutCount(line []byte) (frames []byte, count float64, found bool) {
	line = bytes.TrimRight(line, " \t")
	space := bytes.LastIndexAny(line, " \t")
	number := line[space+1:]
	if space < 0 || len(bytes.Trim(number, "0123456789.eE+-")) > 0 {
		return nil, 0, false
	}
	count, err := strconv.ParseFloat(string(number), 64)
	return bytes.TrimSpace(line[:space]), count, err == nil && math.Abs(count) <= maxCount
}

func isBlankOrComment(line []byte) bool {
	return len(bytes.TrimSpace(line)) == 0 || line[0] == '#'
}

func (r *reader) addStack(frames []byte, count float64) error {
	isComment := bytes.HasPrefix(frames, []byte("# "))
	if isComment || count == 0 {
		return nil
	}
	if bytes.Count(frames, []byte(";")) >= importing.MaxDepth {
		return importing.ErrTooDeep
	}
	stack := model.StackID(model.None)
	for text := range bytes.SplitSeq(frames, []byte(";")) {
		if len(text) > 0 {
			stack = r.builder.Stack(stack, r.frame(text))
		}
	}
	samples := &r.thread.Samples
	row, found := r.rows[stack]
	if found {
		samples.Weight[row] += count
		return nil
	}
	r.rows[stack] = len(samples.Stack)
	samples.Stack = append(samples.Stack, stack)
	samples.Weight = append(samples.Weight, count)
	return r.builder.Charge(importing.RowMemory)
}

// frame takes off the suffixes with which FlameGraph marks the kernel's, compiled and inlined functions.
func (r *reader) frame(text []byte) model.FrameID {
	id, found := r.frames[string(text)]
	if found {
		return id
	}
	name, inKernel := strings.CutSuffix(importing.Text(text), "_[k]")
	name = strings.TrimSuffix(strings.TrimSuffix(name, "_[j]"), "_[i]")
	library, category := "", importing.CategoryUser
	if inKernel {
		library, category = importing.KernelPath, importing.CategoryKernel
	}
	id = r.builder.NamedFrame(model.Func{Name: importing.FunctionName(name), Lib: r.builder.LibAt(library)}, 0, category)
	r.frames[string(text)] = id
	return id
}
