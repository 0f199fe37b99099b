package load

import (
	"context"
	"errors"
	"io"
	"math"

	"tokay/internal/model/perfdata"
	"tokay/internal/model/unpack"
	"tokay/model"
)

// readPerf reads a perf.data file. Its stack bytes are unwound in a second reading, so a pipe is copied first.
func readPerf(ctx context.Context, content *unpack.Content, options Options) (*model.Profile, error) {
	reading := perfdata.Options{Salvage: options.Salvage, Event: options.Event, Binaries: options.Binaries}
	switch {
	case options.Binaries != nil && options.Reopen != nil:
		file, err := options.Reopen()
		if err != nil {
			return nil, err
		}
		defer file.Close()
		reading.Reopen = func() (*unpack.Content, error) { return openPerf(ctx, file) }
	case options.Binaries != nil && options.Scratch != nil:
		copied, err := options.Scratch()
		if err != nil {
			return nil, err
		}
		// The reader finds out for itself that the copy is cut off.
		_, err = io.Copy(copied, content)
		if err != nil && !errors.Is(err, unpack.ErrCutOff) {
			return nil, err
		}
		reading.Reopen = func() (*unpack.Content, error) { return openPerf(ctx, io.NewSectionReader(copied, 0, math.MaxInt64)) }
		content, err = reading.Reopen()
		if err != nil {
			return nil, err
		}
	}
	return perfdata.Read(ctx, content, reading)
}

func openPerf(ctx context.Context, r io.Reader) (*unpack.Content, error) {
	return unpack.Open(ctx, r, unpack.Options{Wanted: perfdata.Sniff})
}
