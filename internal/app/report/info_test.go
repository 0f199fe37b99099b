package report

import (
	"fmt"
	"testing"

	"tokay/model"
)

func TestTheDateIsTheProfilesOwn(t *testing.T) {
	const august2022 = 1_660_046_400_000
	doubled := InfoOf(&model.Profile{Meta: model.Meta{StartTime: august2022, Start: august2022}})
	if doubled.StartTime != august2022 || doubled.Started.Year() != 2022 {
		t.Errorf("the recording began at %v, on %v", doubled.StartTime, doubled.Started)
	}
	uptime := InfoOf(&model.Profile{Meta: model.Meta{StartTime: 81_234_567}})
	if uptime.StartTime != 0 || !uptime.Started.IsZero() {
		t.Errorf("an uptime gives the date %v", uptime.Started)
	}
}

func TestASizeProfileHasNoDuration(t *testing.T) {
	p := &model.Profile{Meta: model.Meta{AxisInBytes: true, Interval: 1, End: 4096, Format: "processed", Version: 54}}
	got := fmt.Sprint(Sections(p)[0].Facts[0], Subtitle(p), Moment(p, 2048))
	if got != "{Size 4.1 kB}4.1 kB2048 B" || InfoOf(p).Duration != 0 {
		t.Errorf("got %q", got)
	}
}
