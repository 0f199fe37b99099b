package perfdata

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"

	"tokay/internal/model/unpack"
)

// A feature is a fact about the whole recording. A file has its features after the records.
const (
	featureBuildIDs   = 2
	featureOSRelease  = 4
	featureArch       = 6
	featureCPUCount   = 7
	featureCPUName    = 8
	featureEventNames = 12
	featureFolder     = 24
	featureClock      = 29
)

var usedFeatures = []uint64{
	featureBuildIDs, featureOSRelease, featureArch, featureCPUCount, featureCPUName, featureEventNames, featureClock,
}

var errFolder = errors.New("it is one part of a recording that perf record --threads made; " +
	"open the output of perf script -i FOLDER instead")

// features holds those that the reader uses.
type features struct {
	osRelease, arch, cpuName string
	cpuCount                 int
	// clockStart is the date at which the samples' clock read 0, in ns since 1970. It is 0 if unknown.
	clockStart uint64
	buildIDs   map[string][]byte // by path
	eventNames []string          // in the order of the events
}

func hasFeature(bitmap []byte, feature uint64) bool {
	return feature/8 < uint64(len(bitmap)) && bitmap[feature/8]>>(feature%8)&1 != 0
}

// readSections reads the features that follow a file's records: a table of their places, and then each.
func (x *features) readSections(in *input, bitmap []byte) error {
	type placed struct {
		section
		feature uint64
	}
	var table []placed
	for feature := range uint64(8 * len(bitmap)) {
		if !hasFeature(bitmap, feature) {
			continue
		}
		entry, err := in.take(sectionSize)
		if err != nil {
			return err
		}
		f := fields{rest: entry}
		table = append(table, placed{f.section(), feature})
	}
	slices.SortStableFunc(table, func(a, b placed) int { return cmp.Compare(a.offset, b.offset) })
	for _, entry := range table {
		err := x.readSection(in, entry.feature, entry.section)
		if err != nil {
			return err
		}
	}
	return nil
}

func (x *features) readSection(in *input, feature uint64, place section) error {
	switch {
	case place.offset == 0: // The table is all zeros.
		return unpack.ErrCutOff
	case place.size == 0:
		return nil
	case place.offset < uint64(in.offset):
		return errHeader
	}
	err := in.skip(place.offset - uint64(in.offset))
	switch {
	case err != nil:
		return err
	case !slices.Contains(usedFeatures, feature):
		return in.skip(place.size)
	case place.size > maxSection:
		return unpack.OverLimit(maxSection, "bytes in one part of the header")
	}
	data, err := in.read(place.size)
	if err != nil {
		return err
	}
	x.add(feature, data)
	return nil
}

// add takes what is whole of a feature.
func (x *features) add(feature uint64, data []byte) {
	f := &fields{rest: data}
	switch feature {
	case featureBuildIDs:
		x.addBuildIDs(f)
	case featureOSRelease:
		x.osRelease = f.sizedText()
	case featureArch:
		x.arch = f.sizedText()
	case featureCPUCount:
		x.cpuCount = int(f.u32())
	case featureCPUName:
		x.cpuName = f.sizedText()
	case featureEventNames:
		x.addEventNames(f)
	case featureClock:
		f.u64() // The version, and which clock it is.
		date := f.u64()
		reading := f.u64()
		x.clockStart = date - min(date, reading)
	}
}

func (x *features) addEventNames(f *fields) {
	count := min(f.u32(), maxEvents)
	attributesSize := f.u32()
	x.eventNames = nil
	for range count {
		f.bytes(uint64(attributesSize))
		idCount := f.u32()
		name := f.sizedText()
		f.array(uint64(idCount), 8)
		if f.short {
			return
		}
		x.eventNames = append(x.eventNames, name)
	}
}

func (x *features) addBuildIDs(f *fields) {
	for len(f.rest) > 0 {
		f.u32() // Each has the header of a record.
		miscAndSize := f.u32()
		size := uint64(miscAndSize >> 16)
		body := f.bytes(size - recordHeaderSize)
		x.addBuildID(record{misc: uint16(miscAndSize), body: body})
	}
}

const maxBuildIDSize = 20

func (x *features) addBuildID(r record) {
	f := fields{rest: r.body}
	f.id()
	padded := f.bytes(maxBuildIDSize)
	size := uint8(f.u32())
	path := text(f.rest)
	mode := r.misc & miscMode
	if f.short || mode != modeKernel && mode != modeUser {
		return
	}
	if r.misc&miscBuildIDSize == 0 {
		size = sizeOfPaddedID(padded)
	}
	isModule := strings.HasPrefix(path, "[") || strings.Contains(path, ".ko")
	if mode == modeKernel && !isModule {
		path = kernelName // perf gives the path of vmlinux here, if it has found that file.
	}
	x.buildIDs[path] = slices.Clone(padded[:min(size, maxBuildIDSize)])
}

// sizeOfPaddedID serves old versions of perf, which did not write the size. Linkers make IDs of 8, 16 or 20 bytes.
func sizeOfPaddedID(padded []byte) uint8 {
	used := len(bytes.TrimRight(padded, "\x00"))
	switch {
	case used <= 8:
		return 8
	case used <= 16:
		return 16
	}
	return maxBuildIDSize
}
