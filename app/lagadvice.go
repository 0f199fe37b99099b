package app

import (
	"fmt"
	"math"
	"strings"

	"tokay/model"
	"tokay/model/analysis"
)

// adviseOnLags says where the sampler fell behind. The lags come worst first. All times are given
// as a range is, in milliseconds from the profile's start.
func adviseOnLags(p *model.Profile, lags []analysis.Lag) []string {
	if len(lags) == 0 {
		return nil
	}
	const listed = 3
	var places []string
	for _, lag := range lags[:min(len(lags), listed)] {
		places = append(places, fmt.Sprintf("%.0f%% of the samples of thread %d (%s) from %.0f to %.0f ms",
			100*(1-lag.Taken/lag.Due), lag.Thread, p.Threads[lag.Thread].Name,
			lag.Start-p.Meta.Start, lag.End-p.Meta.Start))
	}
	if len(lags) > listed {
		places = append(places, fmt.Sprintf("and many in other stretches (%d more)", len(lags)-listed))
	}
	return []string{"The sampler fell behind. It missed " + strings.Join(places, ", ") + ". " +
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
