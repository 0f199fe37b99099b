package report

import (
	"fmt"

	"tokay/model"
)

// Overhead is what taking samples cost the profiler's own thread in one process. Times are in milliseconds.
type Overhead struct {
	Process string  `json:"process"`
	PID     string  `json:"pid"`
	Samples int     `json:"samples"`
	Ms      float64 `json:"ms"`
	// Share is the part that Ms takes of the time from the main thread's first sample to its last.
	Share     float64 `json:"share"`
	LongestMs float64 `json:"longestMs"`
	// These four add up to Ms.
	ThreadsMs  float64 `json:"threadsMs"`
	CountersMs float64 `json:"countersMs"`
	LockingMs  float64 `json:"lockingMs"`
	CleaningMs float64 `json:"cleaningMs"`
}

// Overheads returns one for each process that recorded it. It sums the rows and does not take the file's
// statistics, because those still describe the whole recording after a range was cut out of it.
func Overheads(p *model.Profile) []Overhead {
	const microsecondsPerMs = 1000
	var overheads []Overhead
	for _, rows := range p.Overheads {
		if len(rows.Time) == 0 {
			continue
		}
		thread := &p.Threads[rows.MainThread]
		o := Overhead{Process: ProcessName(thread), PID: thread.PID, Samples: len(rows.Time)}
		for row := range rows.Time {
			o.ThreadsMs += rows.Threads[row] / microsecondsPerMs
			o.CountersMs += rows.Counters[row] / microsecondsPerMs
			o.LockingMs += rows.Locking[row] / microsecondsPerMs
			o.CleaningMs += rows.MarkerCleaning[row] / microsecondsPerMs
			whole := rows.Threads[row] + rows.Counters[row] + rows.Locking[row] + rows.MarkerCleaning[row]
			o.LongestMs = max(o.LongestMs, whole/microsecondsPerMs)
		}
		o.Ms = o.ThreadsMs + o.CountersMs + o.LockingMs + o.CleaningMs
		// The rows' own times are of no use where another tool has taken them all for microseconds.
		sampled := thread.Samples.Time
		if len(sampled) > 0 {
			o.Share = Share(o.Ms, sampled[len(sampled)-1]-sampled[0])
		}
		overheads = append(overheads, o)
	}
	return overheads
}

// Summary spells an overhead in one line.
func (o Overhead) Summary() string {
	return Joined(
		fmt.Sprintf("%s, or %s of the time", Duration(o.Ms), Percent(o.Share)),
		fmt.Sprintf("%s a sample, at most %s", Duration(o.Ms/float64(o.Samples)), Duration(o.LongestMs)),
		RoughPercent(Share(o.LockingMs, o.Ms))+" of it waiting for locks",
	)
}

func overheadSection(p *model.Profile) Section {
	section := Section{Heading: "The profiler's overhead"}
	for _, overhead := range Overheads(p) {
		section.Facts = append(section.Facts, Fact{overhead.Process, overhead.Summary()})
	}
	return section
}
