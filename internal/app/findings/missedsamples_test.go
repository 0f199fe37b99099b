package findings_test

import (
	"testing"
)

// lag adds 50 samples that are some ms apart.
func (t *track) lag(ms, cpu float64, stack string) *track {
	for range 50 {
		t.sample(ms, cpu, t.scene.stack(stack))
	}
	return t
}

func TestMissedSamplesComeLastAndAreNoProblem(t *testing.T) {
	outcome := newPage().lag(5, 1, "npm/render").idle(200).task(60, "sort").find(t)
	outcome.want(t, "long-task sort 60×1", "missed-samples - 200×200")
	wantText(t, outcome.Summary, "1 problem stands out in GeckoMain in shop.example.")
}

func TestNoMissedSamples(t *testing.T) {
	nearMisses(t, newPage, map[string]func(*track){
		"few are missing":    func(page *track) { page.lag(1.5, 1, "npm/render").lag(1.5, 1, "npm/render") },
		"asleep":             func(page *track) { page.lag(5, 0, "@Idle") },
		"the browser's work": func(page *track) { page.lag(5, 1, "chrome/start") },
	})
}
