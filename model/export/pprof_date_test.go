package export

import (
	"bytes"
	"testing"
	"time"

	"github.com/google/pprof/profile"

	"tokay/model"
)

func TestPprofHasTheRecordingsDateOrNone(t *testing.T) {
	const august2022 = 1_660_046_400_000
	for origin, want := range map[float64]int{august2022: 2022, 81_234_567: 1970} {
		b := model.NewBuilder()
		b.Profile().Meta.StartTime = origin
		b.AddThread(model.Thread{Samples: model.Samples{Stack: []model.StackID{model.None}, Time: []float64{origin}}})
		p, err := b.Finish()
		if err != nil {
			t.Fatal(err)
		}
		var out bytes.Buffer
		err = Write(t.Context(), &out, p, nil, Options{Format: Pprof})
		if err != nil {
			t.Fatal(err)
		}
		written, err := profile.Parse(&out)
		if err != nil {
			t.Fatal(err)
		}
		if time.Unix(0, written.TimeNanos).UTC().Year() != want || (written.TimeNanos == 0) != (want == 1970) {
			t.Errorf("an origin of %v gives the time %d", origin, written.TimeNanos)
		}
	}
}
