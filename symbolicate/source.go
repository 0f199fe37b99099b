package symbolicate

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"tokay/internal/symbolicate/sources"
	"tokay/symbolicate/internal/locate"
	"tokay/symbolicate/internal/object"
	"tokay/symbolicate/internal/server"
)

// SourceRecord reads what the files in use know of a source file, which the names at an address refer to.
// It opens no connection.
func (r *Result) SourceRecord(ctx context.Context, address uint64, path string) (sources.Record, error) {
	var record sources.Record
	files := newOpenFiles(ctx)
	defer files.close()
	// Only the first file has lines.
	if len(r.files) > 0 && r.files[0].info.Format != object.Breakpad {
		err := files.read(r.files[0], r.finder(files), func(opened object.File) error {
			if recorder, ok := opened.(object.SourceRecorder); ok {
				record = recorder.SourceRecord(ctx, address, path)
			}
			return ctx.Err()
		})
		if err != nil {
			return sources.Record{}, fmt.Errorf("%s: %w", r.files[0].path, locate.Cause(err))
		}
	}
	record.BuildID = r.buildID()
	return record, nil
}

// buildID returns the ID under which debuginfod would know the library, or "".
func (r *Result) buildID() string {
	if r.lib == nil {
		return ""
	}
	module := moduleOf(r.lib)
	for _, file := range slices.Backward(r.files) {
		if file.info.Format == object.ELF {
			module.CodeID = cmp.Or(file.info.CodeID, module.CodeID)
		}
	}
	isDebuginfod := func(file locate.StoreFile) bool { return file.Layout == locate.Debuginfod }
	if !slices.ContainsFunc(module.StoreFiles(), isDebuginfod) {
		return ""
	}
	return module.CodeID
}

// SourceDownloads lists where a source file can be asked for: at the URL that its path or its record gives,
// whatever the options allow, and on the debuginfod servers among the options'. It opens no connection.
func (o Options) SourceDownloads(path string, record sources.Record) []sources.Download {
	servers, _ := o.servers()
	return server.SourceDownloads(servers, o.cache(), path, record)
}
