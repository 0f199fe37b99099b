package cleopatra

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"tokay/internal/model/unpack"
)

// These limits also hold for the first JSON formats, in which each sample lists its frames too.
const (
	MaxFrames = 1_000_000 // in one sample
	MaxRows   = 2_000_000 // samples or markers in one thread
)

// The errors for input past the limits.
var (
	ErrTooManyFrames = unpack.OverLimit(MaxFrames, "frames in one sample")
	ErrTooManyRows   = unpack.OverLimit(MaxRows, "samples or markers in one thread of this version")
)

// Sample is what the lines of one sample say.
type Sample struct {
	Frames               []string // location strings, from the root on
	Markers              []string
	Time, Responsiveness float64 // NaN if not given
}

// Scan calls visit for each sample, which is valid only during the call. If the text ends in an
// error, Scan still visits the sample that it was reading.
func Scan(text io.Reader, visit func(*Sample) error) error {
	s := scanner{visit: visit}
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, unpack.MaxValue)
	lines.Split(newLineSplitter())
	var offset int64
	for lines.Scan() {
		err := s.addLine(strings.ToValidUTF8(lines.Text(), string(utf8.RuneError)))
		if err != nil {
			return unpack.At(offset, err)
		}
		offset += int64(len(lines.Bytes())) + 1
	}
	s.sample.Markers = append(s.sample.Markers, s.nextMarkers...)
	err := cmp.Or(s.endSample(), lines.Err())
	if err != nil {
		return unpack.At(offset, err)
	}
	return nil
}

// newLineSplitter returns a bufio.ScanLines that does not search a long line anew after every read.
func newLineSplitter() bufio.SplitFunc {
	searched := 0
	return func(data []byte, atEOF bool) (int, []byte, error) {
		if !atEOF && bytes.IndexByte(data[searched:], '\n') < 0 {
			searched = len(data)
			return 0, nil, nil
		}
		searched = 0
		return bufio.ScanLines(data, atEOF)
	}
}

type scanner struct {
	visit       func(*Sample) error
	sample      Sample
	nextMarkers []string // for the next sample, or for the last one if none follows

	samples, markers int // so far
}

// addLine takes a line, which is a letter, a dash and a value. It ignores lines of other shapes.
func (s *scanner) addLine(line string) error {
	if len(line) < 2 || line[1] != '-' {
		return nil
	}
	value := line[2:]
	switch line[0] {
	case 's':
		err := s.endSample()
		if err != nil {
			return err
		}
		s.beginSample(value)
	case 'c', 'l':
		s.sample.Frames = append(s.sample.Frames, value)
	case 't':
		s.sample.Time = parseNumber(value)
	case 'r':
		s.sample.Responsiveness = parseNumber(value)
	case 'm':
		s.nextMarkers = append(s.nextMarkers, value)
		s.markers++
	}
	if len(s.sample.Frames) > MaxFrames {
		return ErrTooManyFrames
	}
	if max(s.samples, s.markers) > MaxRows {
		return ErrTooManyRows
	}
	return nil
}

func (s *scanner) beginSample(root string) {
	s.sample = Sample{
		Frames:         append(s.sample.Frames[:0], root),
		Markers:        s.nextMarkers,
		Time:           math.NaN(),
		Responsiveness: math.NaN(),
	}
	s.nextMarkers = nil
	s.samples++
}

func (s *scanner) endSample() error {
	if s.samples == 0 {
		return nil
	}
	return s.visit(&s.sample)
}

// parseNumber returns NaN for what is no number, or one so large that sums of it could overflow.
func parseNumber(text string) float64 {
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || math.Abs(value) > math.MaxFloat32 {
		return math.NaN()
	}
	return value
}
