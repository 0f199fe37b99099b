package pprof

import (
	"errors"
	"io"

	"google.golang.org/protobuf/encoding/protowire"

	"tokay/internal/model/importing"
)

// Some of the fields of a Profile message.
const (
	sampleTypeField  = 1
	functionField    = 5
	stringTableField = 6
	periodTypeField  = 11
	commentField     = 13
	lastField        = 15
)

// Sniff reports whether content that begins with head is in this format. It has no magic number,
// so every field in the head must fit, and some must be unmistakable.
func Sniff(head []byte) bool {
	var s sniffer
	_, err := importing.EachField(head, s.visit)
	endsWell := err == nil || errors.Is(err, io.ErrUnexpectedEOF)
	const fewestMessages = 8
	return endsWell && !s.refuted && (s.valueTypes > 0 || s.strings > 0 || s.messages >= fewestMessages)
}

// sniffer counts the fields that fit.
type sniffer struct {
	valueTypes, strings, messages int
	refuted                       bool
}

func (s *sniffer) visit(field importing.Field) {
	isBytes := field.Type == protowire.BytesType
	fits := true
	switch {
	case field.ID == sampleTypeField || field.ID == periodTypeField:
		s.valueTypes++
		fits = isBytes && isValueType(field.Bytes)
	case field.ID <= functionField:
		s.messages++
		_, err := importing.EachField(field.Bytes, func(importing.Field) {})
		fits = isBytes && err == nil
	case field.ID == stringTableField:
		s.strings++
		fits = isBytes && (s.strings > 1 || len(field.Bytes) == 0)
	case field.ID != commentField:
		fits = field.ID <= lastField && field.Type == protowire.VarintType
	}
	s.refuted = s.refuted || !fits
}

// isValueType recognises a message of a type and a unit, which are indexes of strings.
func isValueType(message []byte) bool {
	const unitField = 2
	fits := true
	_, err := importing.EachField(message, func(field importing.Field) {
		fits = fits && field.ID <= unitField && field.Type == protowire.VarintType
	})
	return fits && err == nil
}
