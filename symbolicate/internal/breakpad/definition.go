package breakpad

import (
	"bytes"
	"strings"

	"tokay/internal/sourcefile"
	"tokay/model"
)

// canDefine leaves out files such as "opcodes.inc", which are included in the middle of a function.
func canDefine(file string) bool { return sourcefile.IsCompiled(file) || sourcefile.IsHeader(file) }

// definition infers where a FUNC or PUBLIC is defined, which the format does not record. It gives no
// line, because copies and split-off parts of one function start at different lines.
func (x *index) definition(outer model.Call, start uint64, b *body, records []byte) model.Definition {
	if b.entryLine.line == 0 {
		// Two C functions of one name are two functions. C++ has several symbols for one destructor,
		// and a name that lost a suffix is a part of another function.
		if outer.Name == outer.RawName && !strings.ContainsAny(outer.Name, ":(") {
			return model.Definition{Start: start}
		}
		return model.Definition{}
	}
	if len(x.origins) == 0 {
		return model.Definition{File: x.firstCompiledFile(records)}
	}
	first := b.entryLine
	if b.entryCall.line != 0 && b.entryCall.start <= first.start {
		first = b.entryCall
	}
	if file := x.lookUp(x.files, first.file); canDefine(file) {
		return model.Definition{File: file}
	}
	return model.Definition{}
}

// firstCompiledFile returns the first file among a function's line records that is not a header.
// Without INLINE records, the lines of a header may well be those of an inlined call.
func (x *index) firstCompiledFile(records []byte) string {
	const mostRecords = 64
	count := 0
	for line := range bytes.Lines(records) {
		count++
		r := record{rest: line}
		r.span()
		number := r.lineNumber()
		fileNumber := r.decimal()
		if r.bad || count > mostRecords {
			break
		}
		if file := x.lookUp(x.files, fileNumber); number != 0 && sourcefile.IsCompiled(file) {
			return file
		}
	}
	return ""
}
