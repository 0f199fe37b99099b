package model

// A time counts as a date only if it lies between these, in milliseconds since 1970. A smaller
// one counts from the start of a machine or a program, and a larger one is in another unit.
const (
	earliestDate = 946_684_800_000   // 1 January 2000
	latestDate   = 7_258_118_400_000 // 1 January 2200
)

// Date returns when the recording began, in milliseconds since 1970. It reports false if the
// profile does not say.
//
// The axis normally counts from Meta.StartTime. Some writers stamp each sample with a date
// instead, whatever they put in StartTime, and others have no date in either place.
func (p *Profile) Date() (ms float64, known bool) {
	if p.Meta.AxisInBytes {
		return recognizeDate(p.Meta.StartTime)
	}
	ms, known = recognizeDate(p.Meta.Start)
	if known {
		return ms, true
	}
	return recognizeDate(p.Meta.StartTime + p.Meta.Start)
}

func recognizeDate(ms float64) (float64, bool) {
	if ms >= earliestDate && ms < latestDate {
		return ms, true
	}
	return 0, false
}
