package marker

import (
	"math"
	"strconv"
	"strings"

	"golang.org/x/text/language"
	textmessage "golang.org/x/text/message"

	"tokay/model"
	"tokay/model/internal/rawjson"
)

var numberFormats = map[string]func(float64) string{
	"duration":     formatDuration,
	"time":         formatDuration,
	"seconds":      func(ms float64) string { return formatDecimal(ms/1000) + " s" },
	"milliseconds": func(ms float64) string { return formatDecimal(ms) + " ms" },
	"microseconds": func(us float64) string { return formatDecimal(us) + " µs" },
	"nanoseconds":  func(ns float64) string { return formatDecimal(ns) + " ns" },
	"bytes":        formatBytes,
	"percentage":   func(share float64) string { return formatDecimal(100*share) + "%" },
	"integer":      formatInteger,
	"decimal":      formatDecimal,
	"hexadecimal":  formatHex,
}

// format returns a value as text. One that does not fit its format is shown as it is.
func (x *Index) format(thread int32, field *model.MarkerField, value []byte) string {
	if rawjson.IsNull(value) {
		return ""
	}
	number, isNumber := rawjson.Number(value)
	switch {
	case isNumber && numberFormats[field.Format] != nil:
		return numberFormats[field.Format](number)
	case isNumber && field.IndexesStrings():
		return x.stringAt(thread, value)
	case field.Format == "pid":
		return x.processLabel(rawjson.Text(value))
	case field.Format == "tid":
		return x.threadLabelOf(rawjson.Text(value))
	case field.Format == "list" && value[0] == '[':
		return x.formatRow(thread, nil, value)
	case field.Format == "table" && value[0] == '[':
		var rows []string
		for row := range rawjson.Elements(value) {
			rows = append(rows, "("+x.formatRow(thread, field.Columns, row)+")")
		}
		return strings.Join(rows, ", ")
	}
	return rawjson.Text(value)
}

func (x *Index) formatRow(thread int32, columns []model.MarkerField, row []byte) string {
	var cells []string
	for value := range rawjson.Elements(row) {
		var column model.MarkerField
		if len(cells) < len(columns) {
			column = columns[len(cells)]
		}
		text := x.format(thread, &column, value)
		if column.Label != "" {
			text = column.Label + ": " + text
		}
		cells = append(cells, text)
	}
	return strings.Join(cells, ", ")
}

// stringAt returns the string that a value indexes, or the value if it is one itself.
func (x *Index) stringAt(thread int32, value []byte) string {
	table := x.rowsOf(thread).Strings
	if index, ok := rawjson.Index(value, len(table)); ok {
		return table[index]
	}
	if rawjson.IsString(value) {
		return rawjson.Text(value)
	}
	return ""
}

var english = textmessage.NewPrinter(language.English)

func formatInteger(value float64) string { return english.Sprintf("%.0f", value) }

// formatDecimal keeps three digits, or all of the whole part.
func formatDecimal(value float64) string {
	if math.Abs(value) >= 100 {
		return formatInteger(value)
	}
	return strconv.FormatFloat(value, 'g', 3, 64)
}

func formatHex(value float64) string {
	if value < 0 {
		return "-" + formatHex(-value)
	}
	return "0x" + strconv.FormatUint(uint64(value), 16)
}

func formatDuration(ms float64) string {
	switch size := math.Abs(ms); {
	case size >= 1000:
		return formatDecimal(ms/1000) + " s"
	case size >= 1 || size == 0:
		return formatDecimal(ms) + " ms"
	case size >= 0.001:
		return formatDecimal(ms*1e3) + " µs"
	}
	return formatDecimal(ms*1e6) + " ns"
}

func formatBytes(size float64) string {
	units := []string{" B", " KiB", " MiB", " GiB", " TiB"}
	for math.Abs(size) >= 1024 && len(units) > 1 {
		size, units = size/1024, units[1:]
	}
	return formatDecimal(size) + units[0]
}
