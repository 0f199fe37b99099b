package marker

import (
	"slices"

	"tokay/model/internal/rawjson"
)

// Phase is one step of a network request or of an IPC message.
type Phase struct {
	Name       string
	Start, End float64
}

// milestone is a time in a Network payload, and the phase that begins at it.
type milestone struct{ key, phase string }

var milestones = []milestone{
	{"domainLookupStart", "DNS lookup"},
	{"domainLookupEnd", "After DNS lookup"},
	{"connectStart", "TCP connection"},
	{"tcpConnectEnd", "After TCP connection"},
	{"secureConnectionStart", "TLS handshake"},
	{"connectEnd", "Waiting to send"},
	{"requestStart", "Request and wait for response"},
	{"responseStart", "Response"},
	{"responseEnd", "Waiting for the main thread"},
}

// IsTimeKey reports whether a key of a Network or IPC payload is a time on its process's clock.
func IsTimeKey(key []byte) bool {
	return string(key) == "startTime" || string(key) == "endTime" ||
		slices.ContainsFunc(milestones, func(m milestone) bool { return m.key == string(key) })
}

// Phases returns the steps of a network request or of an IPC message, which follow each other without gaps.
// A marker of another type has none, nor has one whose steps were not recorded.
func (x *Index) Phases(m Marker) []Phase {
	if x.Type(m) == ipcType {
		return x.messagePhases(&m)
	}
	if x.Type(m) != networkType {
		return nil
	}
	phases := []Phase{{"Waiting for the socket thread", m.Start, m.End}}
	for _, milestone := range milestones {
		time, ok := rawjson.Number(x.value(&m, milestone.key))
		time += x.rowsOf(m.Thread).TimeShift
		// A connection that was opened ahead of time has steps from before the request.
		if last := &phases[len(phases)-1]; ok && time >= last.Start && time <= m.End {
			last.End = time
			phases = append(phases, Phase{milestone.phase, time, m.End})
		}
	}
	if len(phases) == 1 {
		return nil
	}
	return slices.DeleteFunc(phases, func(p Phase) bool { return p.Start == p.End })
}
