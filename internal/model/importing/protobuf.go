package importing

import (
	"google.golang.org/protobuf/encoding/protowire"
)

// Field is one field of a protocol buffer. It has a Number or Bytes, depending on its Type.
type Field struct {
	ID     protowire.Number
	Type   protowire.Type
	Number uint64
	Bytes  []byte
}

// EachField calls visit for each field of a message, and returns the size of those that are well-formed.
// If the last one is incomplete, the error is io.ErrUnexpectedEOF.
func EachField(message []byte, visit func(Field)) (int, error) {
	done := 0
	for done < len(message) {
		var field Field
		var tagSize, size int
		field.ID, field.Type, tagSize = protowire.ConsumeTag(message[done:])
		if tagSize < 0 {
			return done, protowire.ParseError(tagSize)
		}
		value := message[done+tagSize:]
		switch field.Type {
		case protowire.VarintType:
			field.Number, size = protowire.ConsumeVarint(value)
		case protowire.BytesType:
			field.Bytes, size = protowire.ConsumeBytes(value)
		default:
			size = protowire.ConsumeFieldValue(field.ID, field.Type, value)
		}
		if size < 0 {
			return done, protowire.ParseError(size)
		}
		visit(field)
		done += tagSize + size
	}
	return done, nil
}
