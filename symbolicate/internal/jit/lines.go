package jit

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"sort"
	"unicode"
	"unicode/utf8"

	"tokay/symbolicate/internal/le"
)

// A line is the source position of a function's code from an offset up to the next line's.
type line struct {
	offset uint64
	file   le.Bytes
	number int32
}

const (
	// lineFileAt is where an entry's file name starts, behind its address, line and column.
	lineFileAt = 16
	// sameFile stands for the file of the previous entry.
	sameFile = "\xff"
)

// readLines returns a function's lines in the order of their offsets, or none if they are unsound.
func (d *dump) readLines(f *function, shift uint64) []line {
	if f.debugInfo == nil {
		return nil
	}
	lines, ok := d.readEntries(f, shift, nil)
	if script := scriptInName(f.name); !ok && d.fromV8 && script != nil {
		// The V8 of Node.js 24 writes stray bytes in place of a file's name, though as many as the name has.
		lines, _ = d.readEntries(f, shift, script)
	}
	slices.SortStableFunc(lines, func(a, b line) int { return cmp.Compare(a.offset, b.offset) })
	return lines
}

// v8Name matches a name such as "JS:*sum /app/cart.js:3:19".
var v8Name = regexp.MustCompile(`^\S+ (.+):\d+:\d+$`)

func scriptInName(name []byte) []byte {
	match := v8Name.FindSubmatch(name)
	if match == nil {
		return nil
	}
	return match[1]
}

// readEntries reads a function's record of debug information. Given a file, it takes that for the name
// in every entry.
func (d *dump) readEntries(f *function, shift uint64, onlyFile []byte) (lines []line, ok bool) {
	const mostPadding = 7
	start := d.order.Uint64(f.debugInfo[debugAddressAt:]) + shift
	count := d.order.Uint64(f.debugInfo[debugCountAt:])
	rest := f.debugInfo.From(debugEntriesAt)
	var previousFile []byte
	for range count {
		if len(rest) <= lineFileAt {
			return nil, false
		}
		file := onlyFile
		if file == nil {
			file, _, _ = bytes.Cut(rest[lineFileAt:], []byte{0})
		}
		next := line{offset: d.order.Uint64(rest) - start, file: file, number: int32(d.order.Uint32(rest[8:]))}
		rest = rest.From(uint64(lineFileAt + len(file) + 1))
		if string(file) == sameFile {
			next.file = previousFile
		} else if !utf8.Valid(file) || bytes.ContainsFunc(file, unicode.IsControl) {
			return nil, false
		}
		// In V8's files an entry outside the code shows that the entries are out of step.
		if next.offset > uint64(len(f.code)) && d.fromV8 {
			return nil, false
		}
		lines = append(lines, next)
		previousFile = next.file
	}
	if onlyFile != nil && len(rest) > mostPadding {
		return nil, false
	}
	return lines, true
}

func lineAt(lines []line, offset uint64) (file string, number int32) {
	i := sort.Search(len(lines), func(i int) bool { return lines[i].offset > offset }) - 1
	if i < 0 || lines[i].number <= 0 {
		return "", 0
	}
	return lines[i].file.Text(0), lines[i].number
}

// lineShift allows for V8. It adds the size of an ELF header to the address of each line, because
// "perf inject" puts one before the code. In such a file no line lies within that size of its function's start.
func (d *dump) lineShift(functions []function) uint64 {
	const elfHeaderSize = 0x40
	if !d.fromV8 {
		return 0
	}
	for _, f := range functions {
		if len(f.debugInfo) <= debugEntriesAt+lineFileAt {
			continue
		}
		firstOffset := d.order.Uint64(f.debugInfo[debugEntriesAt:]) - d.order.Uint64(f.debugInfo[debugAddressAt:])
		if firstOffset < elfHeaderSize {
			return 0
		}
	}
	return elfHeaderSize
}
