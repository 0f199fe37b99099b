package gecko

import "tokay/model"

// The payload types of rows that are allocations and not markers.
const (
	jsAllocation     = "JS allocation"
	nativeAllocation = "Native allocation"
)

// extractAllocations moves allocation rows from a thread's markers to their own tables.
func extractAllocations(t *model.Thread) {
	m := &t.Markers
	var js, native model.Samples
	var kept []int32
	var keptPayloads model.Payloads
	var keptCauses []model.Cause
	causes := m.Causes
	for row := range m.Len() {
		cause := model.Cause{Stack: model.None}
		if len(causes) > 0 && int(causes[0].Row) == row {
			cause = causes[0]
			causes = causes[1:]
		}
		payload := m.Payloads.At(row)
		switch typeOf(m, row) {
		case jsAllocation:
			addAllocation(&js, cause.Stack, m.Start[row], factsOf(payload))
		case nativeAllocation:
			addAllocation(&native, cause.Stack, m.Start[row], factsOf(payload))
		default:
			if cause.Stack != model.None {
				cause.Row = int32(len(kept))
				keptCauses = append(keptCauses, cause)
			}
			kept = append(kept, int32(row))
			keptPayloads.Append(payload)
		}
	}
	m.Name = pick(m.Name, kept)
	m.Start = pick(m.Start, kept)
	m.End = pick(m.End, kept)
	m.Phase = pick(m.Phase, kept)
	m.Category = pick(m.Category, kept)
	m.Type = pick(m.Type, kept)
	m.TID = pick(m.TID, kept)
	m.Payloads = keptPayloads
	m.Causes = keptCauses
	if len(js.Stack) > 0 {
		t.JSAllocations = js
	}
	if len(native.Stack) > 0 {
		t.NativeAllocations = native
	}
}

func addAllocation(s *model.Samples, stack model.StackID, time float64, facts payloadFacts) {
	// Only newer versions of Firefox record addresses, so the columns begin with the first row that has one.
	if s.Address != nil || !isNull(facts.address) {
		s.Address = append(padded(s.Address, len(s.Stack), null), facts.address)
		s.AllocatingThread = append(padded(s.AllocatingThread, len(s.Stack), null), facts.thread)
	}
	s.Stack = append(s.Stack, stack)
	s.Time = append(s.Time, time)
	s.Weight = append(s.Weight, facts.size)
}
