package dwarf

import (
	"context"
	"crypto"
	"slices"
	"strings"

	"tokay/internal/symbolicate/sources"
)

// SourceRecord returns the checksum and the embedded text of a source file, from the line table of the unit
// that covers a link-time address. Only DWARF 5 has them. Call it under object.Guard.
func (f *File) SourceRecord(ctx context.Context, address uint64, path string) sources.Record {
	l := &lookup{ctx: ctx, addresses: []uint64{address}}
	defer l.close()
	jobs := make(chan job, 1)
	l.deal(l.open(f).unitsInOrder(), jobs)
	if len(jobs) == 0 {
		return sources.Record{}
	}
	found := <-jobs
	if found.unit.version < 5 {
		return sources.Record{}
	}
	return found.unit.lineTable().sourceRecord(path)
}

func (t *lineTable) sourceRecord(path string) sources.Record {
	described := func(file pathEntry) bool { return file.checksumAt != 0 || file.source.present() }
	if !slices.ContainsFunc(t.files, described) {
		return sources.Record{}
	}
	for number, file := range t.files {
		if t.path(uint64(number)) != path {
			continue
		}
		record := sources.Record{Embedded: t.embeddedText(file.source)}
		if file.checksumAt != 0 {
			header := cursor{data: t.header}
			header.seek(uint64(file.checksumAt))
			record.Checksum = sources.NewChecksum(crypto.MD5, header.take(uint64(crypto.MD5.Size())))
		}
		return record
	}
	return sources.Record{}
}

// embeddedText reads a source, which may be far longer than the limit for names.
func (t *lineTable) embeddedText(v value) string {
	var text string
	if v.form == formLineStrp {
		c := t.unit.lineStr.at(v.number, sources.MaxSize)
		text = c.text()
	} else {
		text = t.unit.text(v, t.header)
	}
	// A table that holds some sources has a blank for each of the others.
	if len(text) > sources.MaxSize || strings.TrimSpace(text) == "" {
		return ""
	}
	return strings.Clone(text)
}
