package app

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"path/filepath"
	"strings"

	"github.com/klauspost/pgzip"

	"tokay/app/internal/atomicfile"
	"tokay/internal/model/load"
	"tokay/model"
	"tokay/model/export"
)

// Export writes the profile with the names that it has at this moment, and compresses it
// if the path ends in ".gz". An export that fails, is cancelled or is killed leaves an
// existing file as it was. The options need no Source.
//
// It refuses a path that leads to a file which the document was made from. The exception is the
// profile's own file, if the export is the whole recording and the file holds nothing else.
func (d *Document) Export(ctx context.Context, path string, options export.Options) error {
	return d.export(ctx, func(ctx context.Context, named namedProfile) error {
		if err := d.checkExport(ctx, path, options); err != nil {
			return err
		}
		return named.writeFile(ctx, path, options)
	})
}

// ExportTo is Export to a stream, which it does not compress. The stream may lead to none of the inputs.
func (d *Document) ExportTo(ctx context.Context, w io.Writer, options export.Options) error {
	return d.export(ctx, func(ctx context.Context, named namedProfile) error {
		var inputs inputFiles
		inputs.addDocument(d)
		if err := inputs.checkStream(w); err != nil {
			return err
		}
		return named.write(ctx, w, options)
	})
}

// export runs a job that Close cancels and waits for, so that it leaves no temporary file.
func (d *Document) export(ctx context.Context, job func(context.Context, namedProfile) error) error {
	if d.isPartial {
		return &FileError{d.Input.String(), errPartial}
	}
	d.mu.Lock()
	closed := d.ctx.Err()
	if closed == nil {
		d.exports.Add(1)
	}
	d.mu.Unlock()
	if closed != nil {
		return closed
	}
	defer d.exports.Done()

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(d.ctx, cancel)()
	return job(ctx, namedProfile{d.source, d.Profile, d.Snapshot().Names()})
}

// ExportName suggests a file name for an export, which differs from the profile's own.
func (d *Document) ExportName(format export.Format) string {
	return load.TrimExtensions(d.Input.Name()) + "-symbolicated" + format.Extension()
}

// ExportCSV is ExportTable for a table that comes from no document.
func ExportCSV(path string, header []string, rows [][]string) error {
	return ExportTable(context.Background(), path, header, rows)
}

// ExportTable writes a table to a file as CSV, as safely as Export does. It refuses a path that leads
// to any file which the documents were made from.
func ExportTable(ctx context.Context, path string, header []string, rows [][]string, from ...*Document) error {
	fill := func(w io.Writer) error { return export.WriteCSV(w, header, rows) }
	return Origins{Documents: from}.ExportFile(ctx, path, fill)
}

// namedProfile is all that an export needs.
type namedProfile struct {
	source  *source
	profile *model.Profile
	names   model.Names
}

func (n namedProfile) writeFile(ctx context.Context, path string, options export.Options) error {
	return writeFile(path, func(w io.Writer) error { return n.write(ctx, w, options) })
}

func (n namedProfile) write(ctx context.Context, w io.Writer, options export.Options) error {
	if options.Format.Info().NeedsSource {
		original, err := n.source.reopen()
		if err != nil {
			return &FileError{n.source.input.String(), err}
		}
		defer original.Close()
		options.Source = original.Reader
	}
	out := &watchedWriter{target: w}
	options.Scripts = n.names.Scripts
	err := export.Write(ctx, out, n.profile, n.names.Libs, options)
	if stopped := cmp.Or(ctx.Err(), out.err); stopped != nil || err == nil {
		return stopped
	}
	return &FileError{n.source.input.String(), err}
}

// watchedWriter tells a fault of the output from a fault of the profile.
type watchedWriter struct {
	target io.Writer
	err    error
}

func (w *watchedWriter) Write(p []byte) (int, error) {
	n, err := w.target.Write(p)
	w.err = cmp.Or(w.err, err)
	return n, err
}

func isGzipName(path string) bool { return strings.EqualFold(filepath.Ext(path), ".gz") }

// writeFile blames the path for any error that does not name a file of its own.
func writeFile(path string, fill func(io.Writer) error) error {
	err := atomicfile.Write(path, func(file io.Writer) error {
		if isGzipName(path) {
			compressed := pgzip.NewWriter(file)
			return cmp.Or(fill(compressed), compressed.Close())
		}
		buffered := bufio.NewWriterSize(file, 64<<10)
		return cmp.Or(fill(buffered), buffered.Flush())
	})
	if err == nil || errors.As(err, new(*FileError)) {
		return err
	}
	return &FileError{path, err}
}
