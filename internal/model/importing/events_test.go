package importing

import (
	"testing"

	"tokay/model"
)

func TestUnitsOfPerfEvents(t *testing.T) {
	for name, want := range map[string]model.WeightUnit{
		"cpu-clock":               model.UnitMilliseconds,
		"task-clock:ppp":          model.UnitMilliseconds,
		"cpu-clock/freq=99/u":     model.UnitMilliseconds,
		"cycles:uP":               model.CountOf("cycles"),
		"cpu-cycles":              model.CountOf("cycles"),
		"cpu_core/cycles/P":       model.CountOf("cycles"),
		"page-faults":             model.CountOf("page-faults"),
		"syscalls:sys_enter_read": model.CountOf("events"),
		"r00c0":                   model.CountOf("events"),
	} {
		got := PerfEvent(name).Unit
		if got != want {
			t.Errorf("%s is weighed in %s, want %s", name, got, want)
		}
	}
}
