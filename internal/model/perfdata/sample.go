package perfdata

import "math/bits"

// The fields that a sample may have.
const (
	fieldIP            = 1 << 0
	fieldThread        = 1 << 1
	fieldTime          = 1 << 2
	fieldAddress       = 1 << 3
	fieldCounters      = 1 << 4
	fieldChain         = 1 << 5
	fieldID            = 1 << 6
	fieldCPU           = 1 << 7
	fieldPeriod        = 1 << 8
	fieldStreamID      = 1 << 9
	fieldRaw           = 1 << 10
	fieldBranches      = 1 << 11
	fieldUserRegisters = 1 << 12
	fieldUserStack     = 1 << 13
	fieldIdentifier    = 1 << 16
)

// The bits of a record's misc field. What the upper ones mean depends on the record's type.
const (
	miscMode   = 7
	modeKernel = 1
	modeUser   = 2

	miscDataMapping = 1 << 13
	miscExec        = 1 << 13
	miscSwitchOut   = 1 << 13
	miscMappedID    = 1 << 14
	miscPreempted   = 1 << 14
	miscBuildIDSize = 1 << 15
	miscFiltered    = 1 << 15
)

var errShortRecord = damaged("a record is shorter than its fields")

// sampleRecord is a sample as the file has it. Its slices point into the record.
type sampleRecord struct {
	origin
	ip, period uint64
	chain      []byte // addresses of 8 bytes, innermost first

	is32Bit   bool
	registers []byte // 8 bytes for each bit of the event's userRegisters
	stack     []byte // from the stack pointer up
}

func (f *fields) origin(layout uint64) origin {
	o := unknownOrigin
	if layout&fieldThread != 0 {
		o.pid = f.id()
		o.tid = f.id()
	}
	if layout&fieldTime != 0 {
		o.time = f.u64()
	}
	f.bytes(sizeOfFields(layout & (fieldAddress | fieldID | fieldStreamID)))
	if layout&fieldCPU != 0 {
		o.cpu = int32(f.u64())
	}
	return o
}

// parseSample reads a sample's fields as far as the user's stack.
func (e *event) parseSample(body []byte) (sampleRecord, error) {
	layout := e.sampleFields
	f := fields{rest: body}
	s := sampleRecord{period: 1}
	f.bytes(sizeOfFields(layout & fieldIdentifier))
	if layout&fieldIP != 0 {
		s.ip = f.u64()
	}
	s.origin = f.origin(layout)
	switch {
	case layout&fieldPeriod != 0:
		s.period = f.u64()
	case !e.byFrequency:
		s.period = e.rate
	case e.countsNanoseconds() && e.rate > 0:
		s.period = 1e9 / e.rate
	}
	if layout&fieldCounters != 0 {
		e.skipCounters(&f)
	}
	if layout&fieldChain != 0 {
		s.chain = f.array(f.u64(), 8)
	}
	if layout&fieldRaw != 0 {
		f.bytes(uint64(f.u32()))
	}
	if layout&fieldBranches != 0 {
		e.skipBranches(&f)
	}
	if layout&fieldUserRegisters != 0 {
		const noRegisters, abi32 = 0, 1 // A thread of the kernel has none.
		abi := f.u64()
		s.is32Bit = abi == abi32
		if abi != noRegisters {
			s.registers = f.bytes(sizeOfFields(e.userRegisters))
		}
	}
	if layout&fieldUserStack != 0 {
		room := f.bytes(f.u64())
		if len(room) > 0 {
			s.stack = room[:min(f.u64(), uint64(len(room)))]
		}
	}
	if f.short {
		return sampleRecord{}, errShortRecord
	}
	return s, nil
}

func (e *event) skipCounters(f *fields) {
	const timeEnabled, timeRunning, id, group, lost = 1, 2, 4, 8, 16
	count := uint64(1)
	if e.readFields&group != 0 {
		count = f.u64()
	}
	f.bytes(sizeOfFields(e.readFields & (timeEnabled | timeRunning)))
	f.array(count, 8+sizeOfFields(e.readFields&(id|lost)))
}

func (e *event) skipBranches(f *fields) {
	const hardwareIndex, counters, branchSize = 1 << 17, 1 << 19, 24
	count := f.u64()
	f.bytes(sizeOfFields(e.branchFields & hardwareIndex))
	f.array(count, branchSize+sizeOfFields(e.branchFields&counters))
}

// userPC returns the program counter among a sample's registers. A file names its machine only at its
// end, so this goes by which registers were asked for.
func (e *event) userPC(s *sampleRecord) (pc uint64, found bool) {
	const (
		x86PC, arm64PC = 8, 32
		x86Registers   = 0xff0fff
		arm64SPAndPC   = 3 << 31
	)
	var register int
	switch {
	case e.userRegisters&arm64SPAndPC == arm64SPAndPC:
		register = arm64PC
	case e.userRegisters&^x86Registers == 0 && e.userRegisters>>x86PC&1 != 0:
		register = x86PC
	default:
		return 0, false
	}
	f := fields{rest: s.registers}
	f.array(uint64(bits.OnesCount64(e.userRegisters&(1<<register-1))), 8)
	pc = f.u64()
	return pc, !f.short
}
