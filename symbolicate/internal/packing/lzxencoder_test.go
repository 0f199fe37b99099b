package packing

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
	"slices"
)

// lzxEncoder is written for variety and not for size: it draws each block's kind, its size and its
// Huffman codes at random. It shares no code with the decoder.
type lzxEncoder struct {
	random     *rand.Rand
	windowBits int
	kinds      []int // of block, taken in turn

	data   []byte
	seen   map[[3]byte]int // the latest position of some bytes
	latest [3]int

	frames   [][]byte
	out      []byte
	word     uint16
	wordBits int

	main, length, aligned testCode
}

const (
	testFrameSize = 32768

	verbatim = 1
	aligned  = 2
	stored   = 3
)

type testCode struct{ lengths, words []int }

// lzxCabinet returns a cabinet that holds the data. With a translationSize above 0, calls are translated.
func lzxCabinet(data []byte, windowBits, translationSize int, kinds ...int) []byte {
	slotCount := map[int]int{15: 30, 16: 32, 17: 34, 18: 36, 19: 38, 20: 42, 21: 50}[windowBits]
	e := &lzxEncoder{
		random: rand.New(rand.NewPCG(uint64(windowBits), uint64(len(data)))), windowBits: windowBits, kinds: kinds,
		data: data, seen: map[[3]byte]int{}, latest: [3]int{1, 1, 1},
		main: testCode{lengths: make([]int, 256+8*slotCount)}, length: testCode{lengths: make([]int, 249)},
	}
	e.put(min(translationSize, 1), 1)
	if translationSize > 0 {
		e.put(translationSize, 32)
		e.data = withAbsoluteCalls(data, translationSize)
	}
	e.writeBlocks()
	return cabinetOfFrames(e.frames, len(data), uint16(cabinetLZX|windowBits<<8))
}

func cabinetOfFrames(frames [][]byte, size int, method uint16) []byte {
	const filesAt, blocksAt = 36 + 8, 36 + 8 + 16 + 2
	var out []byte
	write := func(value any) { out = must(binary.Append(out, binary.LittleEndian, value)) }
	write(cabinetHeader{FilesAt: filesAt, Folders: 1, Files: 1})
	write(cabinetFolder{BlocksAt: blocksAt, Blocks: uint16(len(frames)), Method: method})
	write(cabinetFile{Size: uint32(size)})
	write([]byte("\x21\x00\x00\x00\x00\x00a\x00"))
	for i, frame := range frames {
		block := cabinetBlock{Packed: uint16(len(frame)), Plain: uint16(min(testFrameSize, size-i*testFrameSize))}
		block.Checksum = block.sum(frame)
		write(block)
		write(frame)
	}
	copy(out, "MSCF")
	binary.LittleEndian.PutUint32(out[8:], uint32(len(out)))
	copy(out[24:], "\x03\x01") // the version
	return out
}

func withAbsoluteCalls(data []byte, translationSize int) []byte {
	data = bytes.Clone(data)
	for start := 0; start < len(data); start += testFrameSize {
		end := min(start+testFrameSize, len(data)) - 10
		for at := start; at < end; at++ {
			if data[at] != 0xe8 {
				continue
			}
			value := int(int32(binary.LittleEndian.Uint32(data[at+1:])))
			switch target := at + value; {
			case target >= 0 && target < translationSize:
				value = target
			case target >= translationSize && value < translationSize:
				value -= translationSize
			}
			binary.LittleEndian.PutUint32(data[at+1:], uint32(value))
			at += 4
		}
	}
	return data
}

func (e *lzxEncoder) put(value, count int) {
	for i := count - 1; i >= 0; i-- {
		e.word = e.word<<1 | uint16(value>>i&1)
		e.wordBits++
		if e.wordBits == 16 {
			e.out = binary.LittleEndian.AppendUint16(e.out, e.word)
			e.wordBits = 0
		}
	}
}

func (e *lzxEncoder) putSymbol(code testCode, symbol int) {
	e.put(code.words[symbol], code.lengths[symbol])
}

// reached ends a frame if one ends at a position.
func (e *lzxEncoder) reached(at int) {
	if at%testFrameSize == 0 || at == len(e.data) {
		e.put(0, (16-e.wordBits)%16)
		e.frames = append(e.frames, e.out)
		e.out = nil
	}
}

func (e *lzxEncoder) writeBlocks() {
	for at, count := 0, 0; at < len(e.data); count++ {
		end := at + 1 + e.random.IntN(50_000)
		if e.random.IntN(3) == 0 {
			end = (at/testFrameSize + 1) * testFrameSize
		}
		end = min(end, len(e.data))
		kind := e.kinds[count%len(e.kinds)]
		e.put(kind, 3)
		e.put(end-at, 24)
		if kind == stored {
			e.writeStored(at, end)
		} else {
			e.writeCoded(at, end, kind)
		}
		at = end
	}
}

func (e *lzxEncoder) writeStored(start, end int) {
	e.put(0, 16-e.wordBits)
	e.latest = [3]int{e.latest[2], e.latest[0], 1}
	for _, distance := range e.latest {
		e.out = binary.LittleEndian.AppendUint32(e.out, uint32(distance))
	}
	for at := start; at < end-1; at++ {
		e.out = append(e.out, e.data[at])
		e.reached(at + 1)
	}
	e.out = append(e.out, e.data[end-1])
	// At the end of a frame, the padding may go into that frame or into the next.
	padding := make([]byte, (end-start)%2)
	early := e.random.IntN(len(padding) + 1)
	e.out = append(e.out, padding[:early]...)
	e.reached(end)
	e.out = append(e.out, padding[early:]...)
}

// token is a literal or a match. A field that it does not have is -1.
type token struct{ main, length, extra, extraBits, end int }

func (e *lzxEncoder) writeCoded(at, end, kind int) {
	var tokens []token
	var mainSymbols, lengthSymbols []int
	for at < end {
		next := e.nextToken(at, min(end, (at/testFrameSize+1)*testFrameSize))
		tokens = append(tokens, next)
		mainSymbols = append(mainSymbols, next.main)
		if next.length >= 0 {
			lengthSymbols = append(lengthSymbols, next.length)
		}
		at = next.end
	}
	if kind == aligned {
		e.aligned = e.drawCode([]int{0, 1, 2, 3, 4, 5, 6, 7}, 8, 7)
		for _, length := range e.aligned.lengths {
			e.put(length, 3)
		}
	}
	main := e.drawCode(mainSymbols, len(e.main.lengths), 16)
	length := e.drawCode(lengthSymbols, len(e.length.lengths), 16)
	e.writeLengths(e.main.lengths[:256], main.lengths[:256])
	e.writeLengths(e.main.lengths[256:], main.lengths[256:])
	e.writeLengths(e.length.lengths, length.lengths)
	e.main = main
	e.length = length
	for _, t := range tokens {
		e.putSymbol(main, t.main)
		if t.length >= 0 {
			e.putSymbol(length, t.length)
		}
		if kind == aligned && t.extraBits >= 3 {
			e.put(t.extra>>3, t.extraBits-3)
			e.putSymbol(e.aligned, t.extra&7)
		} else {
			e.put(t.extra, t.extraBits)
		}
		e.reached(t.end)
	}
}

func (e *lzxEncoder) nextToken(at, end int) token {
	distances := slices.Clone(e.latest[:])
	if at+3 <= len(e.data) {
		key := [3]byte(e.data[at:])
		distances = append(distances, at-e.seen[key])
		e.seen[key] = at
	}
	best, bestSize := 0, 0
	for i, distance := range distances {
		size := 0
		isInWindow := distance > 0 && distance <= min(at, 1<<e.windowBits-3)
		for isInWindow && size < min(257, end-at) && e.data[at+size] == e.data[at+size-distance] {
			size++
		}
		if size > bestSize {
			best, bestSize = i, size
		}
	}
	if bestSize < 2 {
		return token{main: int(e.data[at]), length: -1, extra: -1, extraBits: -1, end: at + 1}
	}
	match := token{length: max(bestSize-9, -1), extra: -1, extraBits: -1, end: at + bestSize}
	slot := best
	if best < len(e.latest) {
		e.latest[0], e.latest[best] = e.latest[best], e.latest[0]
	} else {
		e.latest = [3]int{distances[best], e.latest[0], e.latest[1]}
		value := distances[best] + 2
		match.extraBits = min(bits.Len(uint(value))-2, 17)
		match.extra = value % (1 << match.extraBits)
		slot = 2*match.extraBits + value>>match.extraBits
	}
	match.main = 256 + 8*slot + min(bestSize-2, 7)
	return match
}

// drawCode returns a complete code for the used symbols, or an empty one if there are none.
func (e *lzxEncoder) drawCode(used []int, symbols, maxLength int) testCode {
	code := testCode{make([]int, symbols), make([]int, symbols)}
	if len(used) == 0 {
		return code
	}
	used = slices.Compact(slices.Sorted(slices.Values(append(used, 0, 1))))
	depths := []int{1, 1}
	for len(depths) < len(used) {
		leaf := e.random.IntN(len(depths))
		if depths[leaf] < maxLength {
			depths[leaf]++
			depths = append(depths, depths[leaf])
		}
	}
	slices.Sort(depths) // Equal neighbours make runs.
	for i, symbol := range used {
		code.lengths[symbol] = depths[i]
	}
	word := 0
	for _, symbol := range used {
		if word > 0 {
			word <<= code.lengths[symbol] - depths[slices.Index(used, symbol)-1]
		}
		code.words[symbol] = word
		word++
	}
	return code
}

func (e *lzxEncoder) writeLengths(old, lengths []int) {
	all := make([]int, 20)
	for i := range all {
		all[i] = i
	}
	code := e.drawCode(all, len(all), 15)
	for _, length := range code.lengths {
		e.put(length, 4)
	}
	for at := 0; at < len(lengths); {
		run := 1
		for at+run < len(lengths) && lengths[at+run] == lengths[at] && run < 51 {
			run++
		}
		change := (old[at] - lengths[at] + 17) % 17
		switch {
		case run < 4:
			run = 1
			e.putSymbol(code, change)
		case lengths[at] != 0:
			run = min(run, 5)
			e.putSymbol(code, 19)
			e.put(run-4, 1)
			e.putSymbol(code, change)
		case run < 20:
			e.putSymbol(code, 17)
			e.put(run-4, 4)
		default:
			e.putSymbol(code, 18)
			e.put(run-20, 5)
		}
		at += run
	}
}
