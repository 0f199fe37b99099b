package model

import "testing"

func TestDate(t *testing.T) {
	const august2022, uptime = 1_660_046_400_000, 81_234_567
	for name, c := range map[string]struct {
		meta Meta
		want float64
	}{
		"an axis that counts from a date": {Meta{StartTime: august2022, Start: 500}, august2022 + 500},
		"dates in both places":            {Meta{StartTime: august2022, Start: august2022 + 500}, august2022 + 500},
		"dates on the axis alone":         {Meta{Start: august2022}, august2022},
		"dates and an uptime":             {Meta{StartTime: uptime, Start: august2022}, august2022},
		"an uptime as the origin":         {Meta{StartTime: uptime}, 0},
		"an uptime on the axis":           {Meta{Start: uptime}, 0},
		"microseconds":                    {Meta{StartTime: august2022 * 1000}, 0},
		"an axis in bytes":                {Meta{StartTime: august2022, Start: 4096, AxisInBytes: true}, august2022},
	} {
		got, known := (&Profile{Meta: c.meta}).Date()
		if got != c.want || known != (c.want != 0) {
			t.Errorf("%s: got %v and %v, want %v", name, got, known, c.want)
		}
	}
}
