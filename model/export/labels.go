package export

import "tokay/model/analysis"

// boxName is what a flame graph says of a function: in its tooltip, and in its box.
type boxName struct{ full, short string }

// boxNames returns the text for each function of a flame graph, which tells apart those that share a name.
// The labels are made from the text that is left after removal, so that they give away no file or URL.
func (j *job) boxNames(boxes []analysis.FlameBox) map[*analysis.Function]boxName {
	written := map[*analysis.Function]*analysis.Function{}
	var functions []*analysis.Function
	for _, box := range boxes {
		if written[box.Function] != nil {
			continue
		}
		fn := *box.Function
		fn.Name = j.funcName(box.Function)
		fn.File = j.redact.File(fn.File)
		fn.Library = j.redact.Text(j.redact.LibName(fn.Library))
		written[box.Function] = &fn
		functions = append(functions, &fn)
	}
	labels := analysis.NewLabels(functions).WithVariants()
	names := make(map[*analysis.Function]boxName, len(written))
	for recorded, fn := range written {
		full := labels.Name(fn)
		short := fn.DisplayName()
		variant := labels.Variant(fn)
		if variant != "" {
			short += " · " + variant
		}
		names[recorded] = boxName{Printable(full), Printable(short + full[len(fn.Name):])}
	}
	return names
}
