package perfdata

import "fmt"

// losses counts what the recording lacks.
type losses struct {
	records, samples uint64 // as the kernel reports them
	throttles        int
	strays           int // samples of no known event
	unmapped         int // samples whose innermost address in user space lies in no mapping
	// kernelAddresses is set if the kernel was sampled, but did not tell perf where it lies.
	kernelAddresses bool
}

func (r *recording) countUnmapped() int {
	count := 0
	for i := range r.samples {
		s := &r.samples[i]
		if s.user != noChain && s.userSpace.find(r.chains.links[s.user].pc) == nil {
			count++
		}
	}
	return count
}

func (r *recording) warnOfLosses() {
	// Newer versions of perf count the lost samples once more at the end, so the two figures are not added.
	lost := max(r.losses.records, r.losses.samples)
	if lost > 0 {
		r.builder.Warn(fmt.Sprintf("perf lost %d records and kept %d samples, so some times are too low "+
			"and a library may be unknown. Record with a larger buffer (-m 1024) or a lower frequency (-F).", lost, len(r.samples)))
	}
	if r.losses.throttles > 0 {
		r.builder.Warn("The kernel paused the sampling because it cost too much, so some times are too low. " +
			"Record with a lower frequency (-F).")
	}
	if r.losses.strays > 0 {
		r.builder.Warn(fmt.Sprintf("Samples that belong to none of the file's events (%d) are left out.", r.losses.strays))
	}
	// A few such samples come with every exec.
	const fewestSamples, fewestPercent = 10, 5
	if r.losses.unmapped >= max(fewestSamples, len(r.samples)*fewestPercent/100) {
		r.builder.Warn(fmt.Sprintf("%d of %d samples cannot be named, because the file does not say which library "+
			"was at their addresses. That is lost with --overwrite, or if perf may not read /proc/PID/maps.",
			r.losses.unmapped, len(r.samples)))
	}
	if r.losses.kernelAddresses {
		r.builder.Warn("The kernel hid its addresses from perf, so its functions cannot be named. " +
			"Record as root, or set kernel.kptr_restrict to 0.")
	}
}
