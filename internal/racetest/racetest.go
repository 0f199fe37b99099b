// Package racetest keeps the run under the race detector short. Only tests import this package.
package racetest

import "testing"

// Skip skips a slow test under the race detector, which makes code about ten times slower.
// The reason says why the detector would learn nothing new from the test. The plain run still has it.
func Skip(t testing.TB, reason string) {
	t.Helper()
	if enabled {
		t.Skip("not run under the race detector: " + reason)
	}
}
