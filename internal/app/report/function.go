package report

import (
	"cmp"

	"tokay/app"
	"tokay/model"
	"tokay/model/analysis"
)

// Origin returns a function's library, or else the last part of its script's URL with the line.
func Origin(fn *analysis.Function) string {
	if fn.Library != "" {
		return fn.Library
	}
	return WithLine(LastPart(fn.File), fn.Line)
}

// PlaceOf returns a function's library, or the last part of its script's URL, for a table in plain text.
// Where that would make two rows look alike, it goes on to the file, line or column.
func PlaceOf(labels analysis.Labels, fn *analysis.Function) string {
	text := cmp.Or(labels.Place(fn), fn.Library, LastPart(fn.File))
	if fn.Forced {
		return text + " (forced)"
	}
	return text
}

// ShortLabel is Labels.Name with the function's short name.
func ShortLabel(labels analysis.Labels, fn *analysis.Function) string {
	return fn.DisplayName() + labels.Name(fn)[len(fn.Name):]
}

// FunctionNotice says why a function has no name, or why its name may be wrong. It is empty if neither is so.
func FunctionNotice(snapshot *app.Snapshot, fn *analysis.Function) string {
	switch {
	case fn.IsOtherCode():
		return "This row stands for the browser, packages and system code that started your code. " +
			"Its self time is that of the samples without any code of yours."
	case fn.Unnamed() && fn.Lib == model.None:
		return "This code lies in no library that the profile lists, so no file can name it. " +
			"It is most likely JIT-compiled code."
	case fn.Unnamed():
		return StatusOf(&snapshot.Libraries[fn.Lib]).Notice
	case fn.Forced && fn.Kind == model.Script:
		return "This name comes from a source map that does not fit, which was chosen by hand. It may be wrong."
	case fn.Forced:
		return "This name comes from a file of another build, which was chosen by hand. It may be wrong."
	}
	return ""
}
