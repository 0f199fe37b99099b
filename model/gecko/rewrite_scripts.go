package gecko

import (
	"fmt"

	"tokay/internal/model/location"
	"tokay/model"
	"tokay/model/internal/rawjson"
)

// scriptFrameKey is all that a raw frame says of where a script was.
type scriptFrameKey struct {
	name         string
	start        model.ScriptPlace
	line, column int32
}

func scriptFrameKeyOf(fn *model.Func, line, column int32) scriptFrameKey {
	return scriptFrameKey{fn.Name, model.ScriptPlace{File: fn.File, Line: fn.Line, Column: fn.Column}, line, column}
}

// namedScriptFrames returns what each frame that a source map has named is to become.
// The new location has no row in the table of sources, since that row is the bundle's.
func namedScriptFrames(p *model.Profile, scripts *model.ScriptNames) map[scriptFrameKey]namedCall {
	if scripts == nil {
		return nil
	}
	named := scripts.Apply(p)
	calls := map[scriptFrameKey]namedCall{}
	for id, frame := range p.Frames {
		if _, ok := scripts.Original(frame.Func); !ok {
			continue
		}
		fn := &named.Funcs[frame.Func]
		calls[scriptFrameKeyOf(&p.Funcs[frame.Func], frame.Line, frame.Column)] = namedCall{
			location: fmt.Sprintf("%s (%s:%d:%d)", fn.Name, fn.File, fn.Line, fn.Column),
			line:     named.Frames[id].Line,
			column:   named.Frames[id].Column,
			isScript: true,
		}
	}
	return calls
}

// scriptCall returns what a row of the frame table becomes. It is empty if the row stays as it is.
func (t *threadRewriter) scriptCall(row int32) namedCall {
	if len(t.scriptFrames) == 0 {
		return namedCall{}
	}
	positionIn := func(column string) int32 {
		value, _ := rawjson.Number(cellOf(t.frames.rows[row], columnPosition(t.frames.schema, column)))
		return position(value)
	}
	fn := location.Parse(t.strings[t.locationOfFrame[row]]).Func
	return t.scriptFrames[scriptFrameKeyOf(&fn, positionIn("line"), positionIn("column"))]
}

// withScriptPosition returns a frame's row with the line and column of a named script, known or not.
func (t *threadRewriter) withScriptPosition(row []byte, call namedCall) []byte {
	known := func(value int32) []byte {
		if value == 0 {
			return indexCell(model.None)
		}
		return indexCell(value)
	}
	row = appendWithCell(nil, row, columnPosition(t.frames.schema, "line"), known(call.line))
	return appendWithCell(nil, row, columnPosition(t.frames.schema, "column"), known(call.column))
}
