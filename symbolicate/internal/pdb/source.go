package pdb

import (
	"context"
	"crypto"

	"tokay/internal/symbolicate/sources"
	"tokay/symbolicate/internal/le"
)

// checksumKinds are the digests that a module's list of files may hold.
var checksumKinds = map[uint64]crypto.Hash{1: crypto.MD5, 2: crypto.SHA1, 3: crypto.SHA256}

func (f *file) SourceRecord(_ context.Context, address uint64, path string) sources.Record {
	record := sources.Record{Checksum: f.sourceChecksum(address, path)}
	index := f.stream(namedStream(f.stream(infoStream).all(), "srcsrv"))
	if index.size <= maxIndexSize {
		record.URL, record.NeedsCommand = findInIndex(string(index.all()), path)
	}
	return record
}

// sourceChecksum looks a file up in the module that holds an address.
func (f *file) sourceChecksum(address uint64, path string) sources.Checksum {
	for number := range f.distribute(queries{{at: f.layout.sectionOffset(address)}}) {
		if number < 0 || number >= len(f.modules) {
			continue
		}
		for kind, data := range subsections(f.subsectionsOf(f.modules[number])) {
			if kind == filesSection {
				return f.checksumIn(data, path)
			}
		}
	}
	return sources.Checksum{}
}

func (f *file) checksumIn(files le.Bytes, path string) sources.Checksum {
	const headerSize = 6
	for ; len(files) >= headerSize; files = files.From(align4(headerSize + files.U8(4))) {
		if f.name(files.U32(0)) == path {
			return sources.NewChecksum(checksumKinds[files.U8(5)], files.Slice(headerSize, files.U8(4)))
		}
	}
	return sources.Checksum{}
}
