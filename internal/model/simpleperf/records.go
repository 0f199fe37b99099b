package simpleperf

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"tokay/internal/model/importing"
	"tokay/internal/model/intern"
	"tokay/internal/model/unpack"
	"tokay/model"
)

const (
	magic        = "SIMPLEPERF"
	knownVersion = 1
	// maxRecord is the size of the largest record. Those of files list all their sampled symbols.
	maxRecord = 64 << 20
)

// recording is all that a file's records say. Those of files and threads come after the samples.
type recording struct {
	builder *importing.Builder

	events      []string
	packageName string
	androidSDK  string
	lost        uint64
	unfinished  int // samples whose unwinding failed
	samples     int

	files   map[uint32]*file
	threads []*thread // in order of appearance
	byTID   map[int32]*thread

	stacks  importing.PendingStacks
	frames  []frame
	frameAt map[frame]int32
	chain   []frame // is reused for each sample
}

type file struct {
	path    string
	symbols []string
}

type thread struct {
	tid, pid int32
	name     string
	samples  []sample
	switches []contextSwitch
}

type sample struct {
	ns, count uint64
	event     uint32
	stack     importing.PendingStack
}

type contextSwitch struct {
	ns   uint64
	isOn bool
}

// frame is an entry of a call chain.
type frame struct {
	address  uint64 // as the file is linked
	file     uint32
	symbol   int32 // negative if simpleperf found no name
	isJava   bool
	isCaller bool
}

// readRecords stops at the record of size 0, which ends every complete file.
func (r *recording) readRecords(content io.Reader) error {
	var header [len(magic) + 2]byte
	err := readFull(content, header[:])
	if err != nil {
		return unpack.At(0, err)
	}
	version := binary.LittleEndian.Uint16(header[len(magic):])
	if version != knownVersion {
		return fmt.Errorf("it is a simpleperf report of version %d, and Tokay knows only version %d", version, knownVersion)
	}
	offset := int64(len(header))
	var record []byte
	for {
		record, err = readRecord(content, record)
		if err == nil && len(record) == 0 {
			return nil
		}
		if err == nil {
			err = r.addRecord(record)
		}
		if err != nil {
			return unpack.At(offset, err)
		}
		offset += int64(4 + len(record))
	}
}

func readRecord(content io.Reader, buffer []byte) ([]byte, error) {
	var prefix [4]byte
	err := readFull(content, prefix[:])
	if err != nil {
		return nil, err
	}
	size := binary.LittleEndian.Uint32(prefix[:])
	if size > maxRecord {
		return nil, unpack.OverLimit(maxRecord, "bytes in one record")
	}
	record := slices.Grow(buffer[:0], int(size))[:size]
	return record, readFull(content, record)
}

func readFull(content io.Reader, buffer []byte) error {
	_, err := io.ReadFull(content, buffer)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return unpack.ErrCutOff
	}
	return err
}

var errDamaged = errors.New("a record of the simpleperf report is damaged")

// eachField is importing.EachField with one error for all kinds of damage.
func eachField(message []byte, visit func(importing.Field)) error {
	_, err := importing.EachField(message, visit)
	if err != nil {
		return errDamaged
	}
	return nil
}

// addRecord passes over kinds of record that it does not know.
func (r *recording) addRecord(record []byte) error {
	const sampleKind, lostKind, fileKind, threadKind, metaKind, switchKind = 1, 2, 3, 4, 5, 6
	var body importing.Field
	err := eachField(record, func(field importing.Field) { body = field })
	if err != nil {
		return err
	}
	switch body.ID {
	case sampleKind:
		return r.addSample(body.Bytes)
	case lostKind:
		return r.addLost(body.Bytes)
	case fileKind:
		return r.addFile(body.Bytes)
	case threadKind:
		return r.addThread(body.Bytes)
	case metaKind:
		return r.addMeta(body.Bytes)
	case switchKind:
		return r.addSwitch(body.Bytes)
	}
	return nil
}

func (r *recording) addSample(message []byte) error {
	const timeField, threadField, chainField, countField, eventField, unwindingField = 1, 2, 3, 4, 5, 6
	var s sample
	var tid int32
	var chainErr error
	r.chain = r.chain[:0]
	err := eachField(message, func(field importing.Field) {
		switch field.ID {
		case timeField:
			s.ns = field.Number
		case threadField:
			tid = int32(field.Number)
		case chainField:
			chainErr = cmp.Or(chainErr, r.addToChain(field.Bytes))
		case countField:
			s.count = field.Number
		case eventField:
			s.event = uint32(field.Number)
		case unwindingField:
			r.unfinished++
		}
	})
	owner, threadErr := r.threadOf(tid)
	err = cmp.Or(err, chainErr, threadErr)
	if err != nil {
		return err
	}
	knownStacks, knownFrames := r.stacks.Len(), len(r.frames)
	s.stack = model.None
	for _, entry := range slices.Backward(r.chain) {
		s.stack = r.stacks.Add(s.stack, intern.Index(r.frameAt, entry, &r.frames, entry))
	}
	owner.samples = append(owner.samples, s)
	r.samples++
	newRows := 1 + r.stacks.Len() - knownStacks + len(r.frames) - knownFrames
	return r.builder.Charge(newRows * importing.RowMemory)
}

func (r *recording) addToChain(message []byte) error {
	const addressField, fileField, symbolField, executionField = 1, 2, 3, 4
	const interpreted, compiledJustInTime = 1, 2
	if len(r.chain) == importing.MaxDepth {
		return importing.ErrTooDeep
	}
	entry := frame{isCaller: len(r.chain) > 0}
	err := eachField(message, func(field importing.Field) {
		switch field.ID {
		case addressField:
			entry.address = field.Number
		case fileField:
			entry.file = uint32(field.Number)
		case symbolField:
			entry.symbol = int32(field.Number)
		case executionField:
			entry.isJava = field.Number == interpreted || field.Number == compiledJustInTime
		}
	})
	r.chain = append(r.chain, entry)
	return err
}

func (r *recording) threadOf(tid int32) (*thread, error) {
	found := r.byTID[tid]
	if found != nil {
		return found, nil
	}
	if len(r.threads) == importing.MaxThreads {
		return nil, importing.ErrTooManyThreads
	}
	added := &thread{tid: tid}
	r.byTID[tid] = added
	r.threads = append(r.threads, added)
	return added, r.builder.Charge(importing.ThreadMemory)
}

func (r *recording) addLost(message []byte) error {
	const lostField = 2
	return eachField(message, func(field importing.Field) {
		if field.ID == lostField {
			r.lost += field.Number
		}
	})
}

func (r *recording) addFile(message []byte) error {
	const idField, pathField, symbolField = 1, 2, 3
	// A symbol takes at least two bytes, and its string sixteen more.
	const memoryPerByte = 10
	err := r.builder.Charge(importing.RowMemory + len(message)*memoryPerByte)
	if err != nil {
		return err
	}
	var id uint32
	described := &file{}
	err = eachField(message, func(field importing.Field) {
		switch field.ID {
		case idField:
			id = uint32(field.Number)
		case pathField:
			described.path = importing.Text(field.Bytes)
		case symbolField:
			described.symbols = append(described.symbols, importing.Text(field.Bytes))
		}
	})
	r.files[id] = described
	return err
}

func (r *recording) addThread(message []byte) error {
	const tidField, pidField, nameField = 1, 2, 3
	var described thread
	err := eachField(message, func(field importing.Field) {
		switch field.ID {
		case tidField:
			described.tid = int32(field.Number)
		case pidField:
			described.pid = int32(field.Number)
		case nameField:
			described.name = importing.Text(field.Bytes)
		}
	})
	if err != nil {
		return err
	}
	known, err := r.threadOf(described.tid)
	if err != nil {
		return err
	}
	known.pid = described.pid
	known.name = described.name
	return nil
}

func (r *recording) addMeta(message []byte) error {
	const eventField, packageField, sdkField = 1, 2, 4
	err := eachField(message, func(field importing.Field) {
		switch {
		case field.ID == eventField && len(r.events) <= importing.MaxEvents:
			r.events = append(r.events, importing.Text(field.Bytes))
		case field.ID == packageField:
			r.packageName = importing.Text(field.Bytes)
		case field.ID == sdkField:
			r.androidSDK = importing.Text(field.Bytes)
		}
	})
	if len(r.events) > importing.MaxEvents {
		return importing.ErrTooManyEvents
	}
	return err
}

func (r *recording) addSwitch(message []byte) error {
	const onField, timeField, threadField = 1, 2, 3
	var change contextSwitch
	var tid int32
	err := eachField(message, func(field importing.Field) {
		switch field.ID {
		case onField:
			change.isOn = field.Number != 0
		case timeField:
			change.ns = field.Number
		case threadField:
			tid = int32(field.Number)
		}
	})
	if err != nil {
		return err
	}
	owner, err := r.threadOf(tid)
	if err != nil {
		return err
	}
	owner.switches = append(owner.switches, change)
	return r.builder.Charge(importing.RowMemory)
}
