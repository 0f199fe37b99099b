// Package speedscope reads speedscope's own format, which py-spy, rbspy, dotnet-trace and others write.
//
// The format is defined by src/lib/file-format-spec.ts in speedscope's source. A file is a list of
// frames, and profiles that are sampled or evented. Each of those becomes a thread.
package speedscope

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"tokay/internal/model/importing"
	"tokay/internal/model/unpack"
	"tokay/model"
)

// Format is the value of model.Meta.Format.
const Format = "speedscope"

// nanosecondsPer holds the units that are times.
var nanosecondsPer = map[string]float64{"nanoseconds": 1, "microseconds": 1e3, "milliseconds": 1e6, "seconds": 1e9}

// Read reads a file. With salvage, one that was cut off gives its complete profiles, if its frames came before the cut.
func Read(content *unpack.Content, salvage bool) (*model.Profile, error) {
	b := importing.NewBuilder(Format, content.Budget())
	f := &file{builder: b, highestFrame: model.None}
	err := f.decode(content)
	salvaging := salvage && errors.Is(err, unpack.ErrCutOff)
	switch {
	case salvaging && len(f.profiles) == 0:
		return nil, fmt.Errorf("%w, and no thread in it is complete", err)
	case salvaging && !f.hasFrames:
		return nil, fmt.Errorf("%w, and the names of its frames came after the cut", err)
	case salvaging:
		b.Warn(unpack.SalvageWarning(err, len(f.profiles)))
	case errors.Is(err, errWrongKind) && !f.beganFrames && f.stacks.Len() == 0:
		return nil, fmt.Errorf("%w: it has a key of speedscope's, but %w", unpack.ErrNotProfile, err)
	case err != nil:
		return nil, err
	case !f.hasFrames || len(f.profiles) == 0:
		return nil, fmt.Errorf("%w: it has a key of speedscope's, but not both frames and profiles", unpack.ErrNotProfile)
	}
	if int(f.highestFrame) >= len(f.frames) {
		return nil, fmt.Errorf("a stack has frame %d, but there are only %d", f.highestFrame, len(f.frames))
	}
	meta := &b.Profile().Meta
	meta.StackWalk = true
	firstTimed := slices.IndexFunc(f.profiles, (*profile).isTimed)
	meta.NoTimes = firstTimed < 0
	if firstTimed >= 0 {
		f.origin = f.profiles[firstTimed].convert(f.profiles[firstTimed].start)
	}
	for i, p := range f.profiles {
		err = f.addThread(p, i)
		if err != nil {
			return nil, fmt.Errorf("profile %d: %w", i, err)
		}
	}
	return b.Finish()
}

func (p *profile) isTimed() bool { return nanosecondsPer[p.unit] > 0 }

// convert turns a value into milliseconds if it is a time.
func (p *profile) convert(value float64) float64 {
	if !p.isTimed() || p.unit == "milliseconds" {
		return value
	}
	return value * nanosecondsPer[p.unit] / importing.NanosecondsPerMs
}

func (p *profile) weightUnit() model.WeightUnit {
	switch {
	case p.isTimed():
		return model.UnitMilliseconds
	case p.unit == "bytes":
		return model.UnitBytes
	}
	return model.CountOf("samples")
}

// complete gives each stack both a beginning and a weight.
func (p *profile) complete() error {
	if !p.isTimed() && !slices.Contains([]string{"bytes", "none", ""}, p.unit) {
		return fmt.Errorf("its unit is %.20q, which speedscope's format does not have", p.unit)
	}
	switch {
	case p.kind == "sampled" && p.begins == nil:
		if len(p.weights) != len(p.stacks) {
			return fmt.Errorf("it has %d samples, but %d weights", len(p.stacks), len(p.weights))
		}
		begin := p.start
		for _, weight := range p.weights {
			p.begins = append(p.begins, begin)
			begin += weight
		}
	case p.kind == "evented" && p.weights == nil && len(p.begins) == len(p.stacks):
		for row, begin := range p.begins {
			end := max(begin, p.end)
			if row+1 < len(p.begins) {
				end = p.begins[row+1]
			}
			p.weights = append(p.weights, end-begin)
		}
	default:
		return fmt.Errorf("its type is %.20q, but it must be sampled, with samples, or evented, with events", p.kind)
	}
	return nil
}

func (f *file) addThread(p *profile, index int) error {
	err := p.complete()
	if err != nil {
		return err
	}
	meta := &f.builder.Profile().Meta
	thread := model.NewThread(cmp.Or(importing.Text(p.name), fmt.Sprint("Profile ", index+1)))
	thread.TID = strconv.Itoa(index + 1)
	thread.IsMain = index == 0
	samples := &thread.Samples
	samples.Unit = p.weightUnit()
	var stacks []importing.PendingStack
	shortest := math.Inf(1)
	for row, stack := range p.stacks {
		weight := p.convert(p.weights[row])
		if stack == model.None || weight == 0 {
			continue
		}
		stacks = append(stacks, stack)
		samples.Weight = append(samples.Weight, weight)
		shortest = min(shortest, weight)
		switch {
		case p.isTimed():
			samples.Time = append(samples.Time, p.convert(p.begins[row]))
		case !meta.NoTimes: // It has no place on the other profiles' axis, so it goes to the start.
			samples.Time = append(samples.Time, f.origin)
		}
	}
	thread.Sampling = model.Sampling{Tick: min(shortest, 1), StampedAtStart: true}
	samples.Stack = f.stacks.Resolve(f.builder, stacks, f.frameOf)
	f.builder.AddThread(thread)
	return f.builder.Charge(0)
}

// scriptExtensions are those of the files to which a source map may apply.
var scriptExtensions = []string{".js", ".mjs", ".cjs", ".jsx", ".ts", ".tsx"}

// frameOf takes a frame's file for its library, since the format has no libraries.
func (f *file) frameOf(index int32) model.FrameID {
	b := f.builder
	described := &f.frames[index]
	function := model.Func{
		Name:   cmp.Or(importing.Text(described.Name), "(anonymous)"),
		File:   importing.Text(described.File),
		Line:   importing.LineNumber(int64(described.Line)),
		Column: importing.LineNumber(int64(described.Column)),
	}
	withoutQuery, _, _ := strings.Cut(function.File, "?")
	if slices.Contains(scriptExtensions, path.Ext(withoutQuery)) || strings.Contains(function.File, "://") {
		function.Kind = model.Script
		return b.FuncFrame(importing.FrameIn(importing.CategoryJavaScript), b.Func(function))
	}
	function.Lib = b.LibAt(function.File)
	var running int32
	// These two give the line that is running. By the format, it is the line at which the function starts.
	if strings.HasPrefix(f.exporter, "py-spy") || strings.HasPrefix(f.exporter, "rbspy") {
		running, function.Line = function.Line, 0
	}
	return b.NamedFrame(function, running, importing.CategoryUser)
}
