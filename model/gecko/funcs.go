package gecko

import (
	"strings"

	"tokay/internal/model/location"
	"tokay/model"
)

// libraryResource is the type of a resource that is a library.
const libraryResource = 1

// processedFuncs is a processed funcTable with the resources and sources that it points at.
type processedFuncs struct {
	builder *builder
	strings []string
	libs    libList

	names, files, sources, resources []int32
	isJS, relevant, line, column     column
	start                            column // the function's address, up to version 35

	// Tokay's exports add these where a function's source and line do not say where it is defined.
	definitionSources []int32
	definitionStart   column

	resourceNames, resourceLibs []int32
	resourceTypes               column
}

func (b *builder) processedFuncs(t *tables, libs libList) processedFuncs {
	cells := t.funcs.columns
	return processedFuncs{
		builder: b, strings: t.strings, libs: libs,
		names:     b.indexes(&t.funcs, "name", len(t.strings)),
		files:     b.optionalIndexes(&t.funcs, "fileName", len(t.strings)),
		sources:   b.optionalIndexes(&t.funcs, "source", len(b.processed.sources)),
		resources: b.optionalIndexes(&t.funcs, "resource", t.resources.rows),
		isJS:      cells["isJS"], relevant: cells["relevantForJS"],
		line: cells["lineNumber"], column: cells["columnNumber"], start: cells["address"],
		definitionSources: b.optionalIndexes(&t.funcs, "definitionSource", len(b.processed.sources)),
		definitionStart:   cells["definitionStart"],
		resourceNames:     b.optionalIndexes(&t.resources, "name", len(t.strings)),
		resourceLibs:      b.optionalIndexes(&t.resources, "lib", len(libs.ids)),
		resourceTypes:     t.resources.columns["type"],
	}
}

func (f *processedFuncs) name(row int32) string { return f.strings[f.names[row]] }

func (f *processedFuncs) isScript(row int32) bool { return f.isJS.at(int(row)) > 0 }

func (f *processedFuncs) source(row int32) model.Source {
	if f.sources[row] != model.None {
		return f.builder.processed.sources[f.sources[row]]
	}
	return model.Source{File: textAt(f.strings, f.files[row])}
}

// library returns a function's resource if that is a library, else None.
func (f *processedFuncs) library(row int32) int32 {
	if resource := f.resources[row]; resource != model.None && f.resourceTypes.at(int(resource)) == libraryResource {
		return resource
	}
	return model.None
}

// libEntry returns the index of a function's library in the "libs" list, or None.
func (f *processedFuncs) libEntry(row int32) int32 {
	if resource := f.library(row); resource != model.None {
		return f.resourceLibs[resource]
	}
	return model.None
}

func (f *processedFuncs) call(row, line int32) model.Call {
	name := f.name(row)
	return model.Call{Name: name, RawName: name, File: f.source(row).File, Line: line, Defined: f.definition(row)}
}

func (f *processedFuncs) definition(row int32) model.Definition {
	defined := model.Definition{
		Line:   position(f.line.at(int(row))),
		Column: position(f.column.at(int(row))),
		Start:  identifier(f.definitionStart.at(int(row))),
	}
	if source := f.definitionSources[row]; source != model.None {
		defined.File = f.builder.processed.sources[source].File
	} else if defined.Line != 0 {
		defined.File = f.source(row).File
	}
	return defined
}

// convert returns the function of a frame that has no address in a library.
func (f *processedFuncs) convert(row, libEntry int32) model.Func {
	name := f.name(row)
	source := f.source(row)
	function := model.Func{
		Name: name, Lib: model.None, File: source.File, SourceID: source.ID,
		Line: position(f.line.at(int(row))), Column: position(f.column.at(int(row))),
	}
	switch resource := f.library(row); {
	case f.isScript(row):
		if f.builder.era.wholeLocations {
			function = location.Parse(name).Func
		} else if file, line, found := location.CutNumber(function.File, ":"); found && f.builder.era.lineInFileName {
			function.Column = function.Line
			function.File = file
			function.Line = line
		}
		function.Kind = model.Script
	case strings.HasPrefix(name, "0x"):
		function.Kind = model.Unnamed
	case libEntry != model.None:
		function.Kind, function.Lib = model.Native, f.libs.ids[libEntry]
	case resource != model.None:
		function.Kind = model.Native
		function.Lib = f.builder.libNamed(f.libs, textAt(f.strings, f.resourceNames[resource]))
	default:
		function.RelevantForJS = f.relevant.at(int(row)) > 0
	}
	return function
}
