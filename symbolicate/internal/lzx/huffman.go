package lzx

const (
	maxCodeLength = 16
	// quickBits is the length up to which one look in a table decodes a symbol.
	quickBits = 10
	noSymbol  = -1
)

// code is a canonical Huffman code: shorter words come first, and those of one length are in the
// order of their symbols. It may have no word at all, as the length code of a block without matches.
type code struct {
	quick    [1 << quickBits]quickEntry // by the next bits
	symbols  []uint16                   // in the order of their words
	byLength [maxCodeLength + 1]wordRange
}

// quickEntry has the length 0 if the bits start a longer word, or none.
type quickEntry struct{ symbol, length uint16 }

// wordRange describes the words of one length.
type wordRange struct {
	firstWord, count uint32
	firstIndex       uint32 // in code.symbols
}

// build sets up the code from the length of each symbol's word, which is 0 for an unused symbol.
func (c *code) build(lengths []uint8) error {
	clear(c.byLength[:])
	clear(c.quick[:])
	for _, length := range lengths {
		c.byLength[length].count++
	}
	var word, index uint32
	for length := 1; length <= maxCodeLength; length++ {
		words := &c.byLength[length]
		words.firstWord = word
		words.firstIndex = index
		if word+words.count > 1<<length {
			return errBadCode
		}
		word = (word + words.count) << 1
		index += words.count
	}
	c.symbols = append(c.symbols[:0], make([]uint16, index)...)
	var placed [maxCodeLength + 1]uint32
	for symbol, length := range lengths {
		if length > 0 {
			c.place(uint16(symbol), length, placed[length])
			placed[length]++
		}
	}
	return nil
}

// place gives a symbol the word that has a rank among those of its length.
func (c *code) place(symbol uint16, length uint8, rank uint32) {
	words := c.byLength[length]
	c.symbols[words.firstIndex+rank] = symbol
	if length > quickBits {
		return
	}
	spareBits := quickBits - length
	first := (words.firstWord + rank) << spareBits
	for i := range uint32(1) << spareBits {
		c.quick[first+i] = quickEntry{symbol, uint16(length)}
	}
}

// decode reads one symbol. It returns noSymbol if the bits are no word of the code.
func (c *code) decode(input *bitReader) int {
	next := input.peek(maxCodeLength)
	entry := c.quick[next>>(maxCodeLength-quickBits)]
	if entry.length > 0 {
		input.skip(uint32(entry.length))
		return int(entry.symbol)
	}
	for length := uint32(quickBits + 1); length <= maxCodeLength; length++ {
		words := c.byLength[length]
		rank := next>>(maxCodeLength-length) - words.firstWord
		if rank < words.count {
			input.skip(length)
			return int(c.symbols[words.firstIndex+rank])
		}
	}
	return noSymbol
}

// readPlain reads a small code whose lengths are numbers of a fixed width.
func (c *code) readPlain(input *bitReader, symbols int, width uint32) error {
	lengths := make([]uint8, symbols)
	for i := range lengths {
		lengths[i] = uint8(input.read(width))
	}
	return c.build(lengths)
}

// The symbols of the code in which the lengths of other codes are written. Each lower one is a change
// to a single length.
const (
	fewZeros      = 17
	manyZeros     = 18
	repeatedValue = 19
	changeSymbols = 20
)

// updateLengths reads the changes to a list of code lengths.
func updateLengths(input *bitReader, lengths []uint8) error {
	var changes code
	err := changes.readPlain(input, changeSymbols, 4)
	if err != nil {
		return err
	}
	for len(lengths) > 0 {
		run := uint32(1)
		change := changes.decode(input)
		switch change {
		case fewZeros:
			run = 4 + input.read(4)
			change = int(lengths[0])
		case manyZeros:
			run = 20 + input.read(5)
			change = int(lengths[0])
		case repeatedValue:
			run = 4 + input.read(1)
			change = changes.decode(input)
		}
		if change == noSymbol || change > maxCodeLength {
			return errBadCode
		}
		const modulus = maxCodeLength + 1
		value := (lengths[0] + modulus - uint8(change)) % modulus
		for range min(int(run), len(lengths)) {
			lengths[0] = value
			lengths = lengths[1:]
		}
	}
	return nil
}
