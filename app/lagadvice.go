package app

import (
	"fmt"
	"math"

	"tokay/model"
	"tokay/model/analysis"
)

// adviseOnLags says what follows if the sampler fell behind. Health.Lags says where it did.
func adviseOnLags(lags []analysis.Lag) []string {
	if len(lags) == 0 {
		return nil
	}
	return []string{"The sampler fell behind and missed samples. " +
		"Milliseconds and shares allow for this, but counts of samples do not, and short calls may be missing: " +
		"record on a quieter machine, or at a longer interval."}
}

// adviseOnInterval says so if the samples are much further apart, or closer, than the file states.
func adviseOnInterval(analyzer *analysis.Analyzer) []string {
	stated := analyzer.Profile().Meta.Interval
	thread := analyzer.BusiestThread()
	if thread == model.None || stated <= 0 {
		return nil
	}
	const notable = 0.25
	times := analyzer.SampleTimes(thread)
	if !times.Runs || math.Abs(times.Tick-stated) <= notable*stated {
		return nil
	}
	return []string{fmt.Sprintf("The file states an interval of %.3g ms, but its samples are %.3g ms apart. "+
		"All times follow the samples.", stated, times.Tick)}
}
