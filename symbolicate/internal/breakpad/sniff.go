package breakpad

import "bytes"

// byteOrderMarks are those of UTF-8 and of UTF-16 in both byte orders.
var byteOrderMarks = []string{"\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"}

// Sniff reports whether a file's first bytes hold a MODULE record after nothing but blank space.
func Sniff(head []byte) bool {
	for _, mark := range byteOrderMarks {
		text, marked := bytes.CutPrefix(head, []byte(mark))
		if marked {
			// UTF-16 spells each of the characters that matter here with one zero byte.
			head = bytes.ReplaceAll(text, []byte{0}, nil)
			break
		}
	}
	rest, found := bytes.CutPrefix(bytes.TrimLeft(head, blankSpace), []byte("MODULE"))
	return found && len(rest) > 0 && (rest[0] == ' ' || rest[0] == '\t')
}

const blankSpace = " \t\r\n"

// hasByteOrderMark reports whether a file must be decoded before its records can be read.
func hasByteOrderMark(text []byte) bool {
	for _, mark := range byteOrderMarks {
		if bytes.HasPrefix(text, []byte(mark)) {
			return true
		}
	}
	return false
}
