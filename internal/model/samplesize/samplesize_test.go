package samplesize

import (
	"testing"

	"tokay/model"
)

func TestASampleIsThePeriodOrElseTheUsualRow(t *testing.T) {
	for _, test := range []struct {
		name    string
		unit    model.WeightUnit
		weights []float64
		want    float64
	}{
		{"100 Hz", model.UnitMilliseconds, []float64{1980, 1010, 0}, 10},
		{"999 Hz", model.UnitMilliseconds, []float64{2.002002, 3.003003}, 1.001001},
		{"counts", model.CountOf("samples"), []float64{200, -101}, 1},
		{"measured delays", model.UnitMilliseconds, []float64{0.500001, 0.7, 90}, 0.7},
		{"periods in cycles", model.CountOf("samples"), []float64{1, 750_001, 90_000_000}, 750_001},
		{"scaled bytes", model.UnitBytes, []float64{524_336, 524_800, 9_000_000}, 524_800},
		{"nothing", model.UnitBytes, nil, 0},
	} {
		samples := model.Samples{Unit: test.unit, Weight: test.weights, Stack: make([]model.StackID, len(test.weights))}
		got := Of(&model.Profile{Threads: []model.Thread{{Samples: samples}}}, test.unit)
		if got != test.want {
			t.Errorf("%s: got %v, want %v", test.name, got, test.want)
		}
	}
}
