package importing

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"tokay/internal/model/unpack"
)

// MaxLine is the size of the longest line of a text format.
const MaxLine = 64 << 20

// EachLine calls visit for each line, without its line end. The line is valid only during the call.
// Only the last line can lack an end. An error gets the number of its line.
func EachLine(text *bufio.Reader, visit func(line []byte, hasEnd bool) error) error {
	for number := 1; ; number++ {
		line, err := readLine(text)
		isLast := errors.Is(err, io.EOF)
		switch {
		case isLast && len(line) == 0:
			return nil
		case isLast && line[len(line)-1] == 0:
			err = unpack.ErrCutOff // A crash leaves zeros where the rest of a file was to be.
		case isLast || err == nil:
			err = visit(bytes.TrimRight(line, "\r\n"), !isLast)
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
		if isLast {
			return nil
		}
	}
}

func readLine(text *bufio.Reader) ([]byte, error) {
	var long []byte
	for {
		part, err := text.ReadSlice('\n')
		goesOn := errors.Is(err, bufio.ErrBufferFull)
		if !goesOn && long == nil {
			return part, err
		}
		long = append(long, part...)
		if len(long) > MaxLine {
			return nil, unpack.OverLimit(MaxLine, "bytes in one line")
		}
		if !goesOn {
			return long, err
		}
	}
}

// HeadLines splits the head of a file into its lines, without their ends. The rest is a last line
// that may go on after the head.
func HeadLines(head []byte) (lines [][]byte, rest []byte) {
	for line := range bytes.Lines(head) {
		if !bytes.HasSuffix(line, []byte("\n")) {
			return lines, line
		}
		lines = append(lines, bytes.TrimRight(line, "\r\n"))
	}
	return lines, nil
}

// IsText reports whether a file's head is free of the control characters that binary files are full of.
func IsText(head []byte) bool {
	return !bytes.ContainsFunc(head, func(r rune) bool { return r < '\t' })
}
