package tracedvalues

import (
	"fmt"
	"strings"
)

// The kinds of object.
const (
	kindOpaque = iota
	kindArray
	kindMap
	kindFunction
	kindWrappedPrimitive
	kindPlain
	kindProxy
	kindExternal // such as a node of the DOM
	kindError
)

// recordedMembers is how many elements, entries, properties or parameters of an object the tracer keeps.
const recordedMembers = 16

// object spells an object. The tracer records the members of the outermost only.
func (d *decoder) object(flags uint8, depth int) string {
	kind := d.uint8()
	switch kind {
	case kindFunction:
		name := d.text()
		return "function " + name + "(" + d.list(d.uint32(), d.text) + ")"
	case kindWrappedPrimitive:
		wrapped := d.value(depth + 1)
		class, properties := d.shape()
		d.properties(properties, flags, depth)
		return class + "(" + wrapped + ")"
	}
	class, properties := d.shape()
	member := func() string { return d.value(depth + 1) }
	switch kind {
	case kindOpaque, kindProxy:
		return class
	case kindArray:
		return d.collection(class, "[%s]", depth, member)
	case kindMap:
		return d.collection(class, "{%s}", depth, func() string { return member() + " → " + member() })
	case kindPlain:
		return class + " {" + d.properties(properties, flags, depth) + "}"
	case kindExternal:
		return d.external(class)
	case kindError:
		name := d.text()
		message := d.text()
		d.text()  // the stack
		d.text()  // the file
		d.take(8) // the line and the column
		return name + ": " + message
	}
	return d.fail()
}

const mostNameLetters = 40

// shape returns an object's class, and the names of its properties.
func (d *decoder) shape() (class string, properties []string) {
	index := uint64(d.uint32())
	if index >= uint64(len(d.shapes)) || len(d.shapes[index]) == 0 {
		return d.fail(), nil
	}
	return printable(d.shapes[index][0], mostNameLetters), d.shapes[index][1:]
}

// list reads as many of some members as were recorded.
func (d *decoder) list(count uint32, member func() string) string {
	var texts []string
	for range min(count, recordedMembers) {
		texts = append(texts, member())
	}
	if count > recordedMembers {
		texts = append(texts, "…")
	}
	return strings.Join(texts, ", ")
}

func (d *decoder) collection(class, brackets string, depth int, member func() string) string {
	count := d.uint32()
	text := fmt.Sprintf("%s(%d)", class, count)
	if depth > 0 {
		return text
	}
	return text + " " + fmt.Sprintf(brackets, d.list(count, member))
}

// properties reads an object's named properties, and then its numbered ones if the flags say that it has any.
func (d *decoder) properties(names []string, flags uint8, depth int) string {
	hasElements := flags&1 != 0
	d.uint32() // how many there were in all
	if depth > 0 {
		if hasElements {
			d.uint32()
		}
		return "…"
	}
	var texts []string
	for _, name := range names[:min(len(names), recordedMembers)] {
		texts = append(texts, printable(name, mostNameLetters)+": "+d.value(depth+1))
	}
	if hasElements {
		texts = append(texts, "["+d.list(d.uint32(), func() string { return d.value(depth + 1) })+"]")
	}
	return strings.Join(texts, ", ")
}

// external spells an object that the browser has summed up, in a record that starts with its own size.
func (d *decoder) external(class string) string {
	const sizeBytes, version, node, exception = 4, 1, 1, 2
	size := d.uint32()
	if size < sizeBytes || size > maxEntryBytes {
		return d.fail()
	}
	record := decoder{data: d.take(int(size - sizeBytes))}
	if record.uint8() != version {
		return class
	}
	detail := ""
	switch record.uint8() {
	case node:
		record.uint16() // its type
		detail = " <" + strings.ToLower(record.text()) + ">"
	case exception:
		detail = " " + record.text() + ": " + record.text()
	}
	if record.failed {
		return class
	}
	return class + detail
}
