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
			err = visitParts(line, visit)
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
		if isLast {
			return nil
		}
	}
}

// visitParts splits a line again, since a lone carriage return ends a line too.
func visitParts(line []byte, visit func(line []byte, hasEnd bool) error) error {
	rest := bytes.TrimRight(line, "\r\n")
	hasEnd := len(rest) < len(line)
	for {
		part, after, found := bytes.Cut(rest, []byte("\r"))
		err := visit(part, found || hasEnd)
		if err != nil || !found {
			return err
		}
		rest = after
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

// HeadLines splits the head of a file into its lines that are not empty, without their ends. The rest is
// a last line that may go on after the head.
func HeadLines(head []byte) (lines [][]byte, rest []byte) {
	end := bytes.LastIndexAny(head, "\r\n") + 1
	return bytes.FieldsFunc(head[:end], func(r rune) bool { return r == '\r' || r == '\n' }), head[end:]
}

// IsText reports whether a file's head is free of the control characters that binary files are full of.
func IsText(head []byte) bool {
	return !bytes.ContainsFunc(head, func(r rune) bool { return r < '\t' })
}
