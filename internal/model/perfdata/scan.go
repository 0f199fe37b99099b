package perfdata

import (
	"errors"
	"fmt"
	"slices"

	"tokay/internal/model/unpack"
	"tokay/internal/model/unwind"
	"tokay/model"
)

const (
	maxSamples = 200_000_000
	maxLinks   = 1_000_000_000
	maxThreads = 200_000
)

// These estimate the memory that each thing takes, in bytes.
const (
	sampleMemory  = 160
	linkMemory    = 80
	changeMemory  = 120
	mappingMemory = 2500
	frameMemory   = 150
	threadMemory  = 1000
)

// recording is what has been read of a file.
type recording struct {
	builder *model.Builder
	budget  *unpack.Budget

	eventTable
	features
	samples []sample // in the order of the file
	changes []change
	chains  *chains
	split   splitChain

	hasSwitches bool
	losses      losses
}

// sample is what is kept of a sample record.
type sample struct {
	origin
	period       uint64
	kernel, user chainID
	event        uint16
	// hasStackBytes is set if the callers in user space are still to be unwound.
	hasStackBytes bool
	// The replay sets these to the mappings at the sample's time.
	kernelSpace, userSpace *addressSpace
	// stack is set once the sample is in the profile.
	stack model.StackID
}

// change is a record that changes a thread or a process.
type change struct {
	origin
	kind uint32 // the record's type
	misc uint16
	// samplesBefore counts those that precede it in the file. That orders records of equal time.
	samplesBefore int32

	parentPID, parentTID int32       // of a fork
	name                 string      // a thread's new one
	mapped               *mapRequest // for a new mapping
}

func newRecording(budget *unpack.Budget) *recording {
	return &recording{
		builder:    model.NewBuilder(),
		budget:     budget,
		eventTable: eventTable{byID: map[uint64]int{}},
		features:   features{buildIDs: map[string][]byte{}},
		chains:     newChains(),
	}
}

// scan reads the whole stream. After an error, the recording holds what came before it.
func (r *recording) scan(content *unpack.Content) error {
	in := &input{reader: content.Reader}
	err := r.scanParts(in)
	r.nameEvents()
	if err != nil {
		return unpack.At(in.offset, err)
	}
	return nil
}

func (r *recording) scanParts(in *input) error {
	h, err := readHeader(in)
	if err != nil {
		return err
	}
	if hasFeature(h.features, featureFolder) {
		return errFolder
	}
	for _, e := range h.events {
		err = r.eventTable.add(e)
		if err != nil {
			return err
		}
	}
	err = walkRecords(in, h.recordsEnd, r.addRecord)
	switch {
	case h.unfinished && err == nil:
		return fmt.Errorf("%w: perf was killed, or is still recording", unpack.ErrCutOff)
	case err != nil:
		return err
	}
	return r.readSections(in, h.features)
}

// nameEvents gives the events the names that the features hold.
func (r *recording) nameEvents() {
	if len(r.eventNames) != len(r.events) {
		return
	}
	for i, name := range r.eventNames {
		r.events[i].name = name
	}
}

func (r *recording) addRecord(rec record) error {
	f := fields{rest: rec.body}
	switch rec.kind {
	case recordSample:
		return r.addSample(rec)
	case recordMmap, recordMmap2, recordKernelSymbol, recordComm, recordFork, recordExit,
		recordSwitch, recordSwitchCPUWide:
		return r.addChange(rec)
	case recordLost:
		f.u64() // The event's ID.
		r.losses.records += f.u64()
	case recordLostSamples:
		if rec.misc&miscFiltered == 0 {
			r.losses.samples += f.u64()
		}
	case recordThrottle:
		r.losses.throttles++
	case recordAttributes:
		return r.addEvent(rec.body)
	case recordEventUpdate:
		r.updateEvent(&f)
	case recordFeature:
		feature := f.u64()
		r.features.add(feature, f.rest)
		return r.budget.Spend(len(rec.body))
	case recordBuildID:
		r.addBuildID(rec)
		return r.budget.Spend(changeMemory + len(rec.body))
	}
	return nil
}

// addEvent reads an event of a pipe. Its attributes say how long they are, and its IDs follow.
func (r *recording) addEvent(body []byte) error {
	f := fields{rest: body}
	f.u32()
	size := f.u32()
	f = fields{rest: body}
	attributes := f.bytes(uint64(size))
	if f.short {
		return errShortRecord
	}
	return r.eventTable.add(parseEvent(attributes, f.rest))
}

func (r *recording) updateEvent(f *fields) {
	const updatesName = 2
	what := f.u64()
	index, found := r.byID[f.u64()]
	if found && what == updatesName {
		r.events[index].name = text(f.rest)
	}
}

func (r *recording) addSample(rec record) error {
	index, found := r.ofSample(rec.body)
	if !found {
		r.losses.strays++
		return nil
	}
	e := r.events[index]
	parsed, err := e.parseSample(rec.body)
	if err != nil {
		return err
	}
	if len(r.samples) == maxSamples {
		return unpack.OverLimit(maxSamples, "samples")
	}
	r.split.fill(&parsed, rec.misc&miscMode)
	s := sample{origin: parsed.origin, period: parsed.period, event: uint16(index), stack: model.None}
	s.hasStackBytes = e.canUnwind(&parsed) && len(r.split.user) <= 1
	if len(r.split.user) == 0 {
		pc, found := e.userPC(&parsed)
		if found {
			r.split.push(contextUser, pc)
		}
	}
	if s.hasStackBytes && len(r.split.user) == 1 {
		r.split.user[0].stop = model.StopNotUnwound
	}
	if len(parsed.stack) > 0 && !e.canUnwind(&parsed) {
		r.builder.Warn("Some samples have no callers, because only the stacks of x86-64 and arm64 programs can be unwound, " +
			"and only if they were recorded without --user-regs.")
	}

	known := len(r.chains.links)
	s.kernel = r.chains.add(r.split.kernel, &r.chains.lastKernel)
	s.user = r.chains.add(r.split.user, &r.chains.lastUser)
	r.samples = append(r.samples, s)
	return errors.Join(r.budget.Spend(sampleMemory), r.spendOnLinks(known))
}

// canUnwind reports whether a sample has the registers with which to unwind its stack bytes.
func (e *event) canUnwind(s *sampleRecord) bool {
	return e.stackBytes > 0 && len(s.registers) > 0 && !s.is32Bit && unwind.ArchOfPerfMask(e.userRegisters) != nil
}

// spendOnLinks accounts for the links beyond those that were known.
func (r *recording) spendOnLinks(known int) error {
	if len(r.chains.links) > maxLinks {
		return unpack.OverLimit(maxLinks, "stacks")
	}
	return r.budget.Spend((len(r.chains.links) - known) * linkMemory)
}

func (r *recording) addChange(rec record) error {
	c := change{origin: r.originOf(rec.body), kind: rec.kind, misc: rec.misc, samplesBefore: int32(len(r.samples))}
	f := &fields{rest: rec.body}
	memory := changeMemory
	switch rec.kind {
	case recordMmap, recordMmap2:
		if rec.misc&miscDataMapping != 0 {
			return nil
		}
		c.pid = f.id()
		c.tid = f.id()
		c.mapped = parseMapping(f, rec)
		memory += mappingMemory + len(rec.body)
	case recordKernelSymbol:
		c.mapped = parseKernelSymbol(f)
		memory += mappingMemory + len(rec.body)
	case recordComm:
		c.pid = f.id()
		c.tid = f.id()
		c.name = text(f.rest)
		memory += len(c.name)
	case recordFork, recordExit:
		c.pid = f.id()
		c.parentPID = f.id()
		c.tid = f.id()
		c.parentTID = f.id()
	default:
		r.hasSwitches = r.hasSwitches || c.time != 0
	}
	if f.short {
		return errShortRecord
	}
	r.changes = append(r.changes, c)
	return r.budget.Spend(memory)
}

// mapRequest is a record that puts code at some addresses.
type mapRequest struct {
	start, size, offset uint64
	path                string // or the name of a kernel symbol
	buildID             []byte // if the record itself has one
}

func parseMapping(f *fields, rec record) *mapRequest {
	m := &mapRequest{start: f.u64(), size: f.u64(), offset: f.u64()}
	if rec.kind == recordMmap2 {
		size := uint8(f.u32())
		padded := f.bytes(maxBuildIDSize) // Without miscMappedID, these are the file's device and inode.
		f.u64()                           // The protection and the flags.
		if rec.misc&miscMappedID != 0 && !f.short {
			m.buildID = slices.Clone(padded[:min(size, maxBuildIDSize)])
		}
	}
	m.path = text(f.rest)
	return m
}

// parseKernelSymbol gives a symbol that is taken away the size 0, so that it changes nothing.
func parseKernelSymbol(f *fields) *mapRequest {
	const unregisters = 1 << 16
	m := &mapRequest{start: f.u64(), size: uint64(f.u32())}
	if f.u32()&unregisters != 0 {
		m.size = 0
	}
	m.path = text(f.rest)
	return m
}
