package marker

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A marker's shown text is pieced together from its stored values and from text that its schema adds.
// A word of it therefore lies in the one or in the other, which lets a search skip most markers unformatted.

// searchedPlaces are the places whose labels a search looks in.
var searchedPlaces = []Place{InTable, InChart}

// Words that formatting puts around values.
const (
	numberWords = "0123456789 ms µs ns kib mib gib tib e inf"
	partyWords  = "process thread sent to received from"
)

// addedText describes the text that a schema can add to a marker's stored values.
type addedText struct {
	fixed       string // in lower case
	numbers     bool   // it rounds or converts numbers, and gives them units
	parties     bool   // it names threads or processes
	repeatsName bool   // a label holds the marker's name or category
	anyWord     bool   // it can form words that lie in no single piece
}

// longestWord returns a text's longest run of letters or, if it has none, of digits. It may be empty.
func longestWord(text []byte) []byte {
	var longest []byte
	for _, inWord := range []func(rune) bool{unicode.IsLetter, unicode.IsDigit} {
		for word := range bytes.FieldsFuncSeq(text, func(r rune) bool { return !inWord(r) }) {
			if len(word) > len(longest) {
				longest = word
			}
		}
		if longest != nil {
			break
		}
	}
	return longest
}

// canSupply reports whether a word from longestWord can occur in shown text without being stored in the marker.
func (x *Index) canSupply(added *addedText, word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	switch {
	case added.anyWord || strings.Contains(added.fixed, word):
		return true
	case added.numbers && (unicode.IsDigit(first) || strings.Contains(numberWords, word)):
		return true
	}
	return added.parties && (strings.Contains(partyWords, word) || strings.Contains(x.labels().all, word))
}

func describeAddedText(s *schema) addedText {
	added := addedText{parties: s.Name == ipcType, anyWord: gcKeys[s.Name] != ""}
	var fixed []string
	for _, field := range s.Fields {
		fixed = append(fixed, field.Label, field.Key)
		switch {
		case field.Format == "hexadecimal" || field.Format == "table":
			added.anyWord = true
		case field.Format == "pid" || field.Format == "tid":
			added.parties = true
		case numberFormats[field.Format] != nil:
			added.numbers = true
		}
	}
	for _, place := range searchedPlaces {
		added.anyWord = added.anyWord || s.labels[place].joinsWords()
		for _, part := range s.labels[place] {
			fixed = append(fixed, part.text, part.ifSet, part.ifUnset)
			switch part.expression {
			case "marker.name", "marker.category":
				added.repeatsName = true
			case "marker.start", "marker.end", "marker.duration":
				added.numbers = true
			}
		}
	}
	added.fixed = strings.ToLower(strings.Join(fixed, " "))
	return added
}

// joinsWords reports whether a template can put two pieces side by side so that they form one word.
func (t template) joinsWords() bool {
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	for i, part := range t {
		first, _ := utf8.DecodeRuneInString(part.text)
		last, _ := utf8.DecodeLastRuneInString(part.text)
		joinsPrevious := i > 0 && (part.text == "" || inWord(first))
		joinsNext := part.expression != "" && inWord(last)
		if joinsPrevious || joinsNext {
			return true
		}
	}
	return false
}
