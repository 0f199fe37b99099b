package findings

// rules lists every rule. One that names a cause comes before one that sees only its effect,
// because a rule can yield only to an earlier one.
var rules = []*rule{
	&forcedReflow,
	&syncRequest,
	&blockingIO,
	&syncIPC,
	&lockWait,
	&gcPressure,
	&cycleCollection,
	&slowInteraction,
	&longTask,
	&hotFunction,
	&renderBlocking,
	&requestChain,
	&missedSamples,
}

// RuleNames lists the values that Finding.Rule can have.
func RuleNames() []string {
	names := make([]string, len(rules))
	for i, r := range rules {
		names[i] = r.name
	}
	return names
}

// rule is one way in which a program can be slow.
type rule struct {
	name string
	// find returns each time that it happened on a thread. Incidents with one culprit become one cause.
	find func(*thread) []incident
	// A cause is reported only if its incidents add up to at least leastMs and leastCount, and fill
	// leastPerSecond ms of some second. A trifle that recurs reaches any total in a long recording.
	leastMs        float64
	leastCount     int
	leastPerSecond float64

	// title returns the finding's sentence, with functionSlot and fileSlot in place of those names.
	title  func(*cause) string
	advice string
	// namesFile is set if the title's fileSlot stands for the last part of the cause's detail, which is a URL or a path.
	namesFile bool
	// evidence says where to look.
	evidence func(*cause) evidence

	// loses says what kind of time the rule's incidents are.
	loses timeKind
	// needsCPU is set if the incidents are work, so that it deserves a note if the thread mostly waited.
	needsCPU bool
	// effect words some incidents that were merged into another rule's cause. It follows "It also caused".
	effect func(count int, ms float64) string
	// yieldsToCover is set if an incident is dropped where earlier causes cover half of it.
	yieldsToCover bool
	// yieldsToFunction is set if a cause is dropped where an earlier rule blames the same function.
	yieldsToFunction bool
	// acrossThreads is set if the same culprit on several threads is one finding.
	acrossThreads bool
}

// timeKind says what is lost in an incident. A cause can explain only incidents of its own kind.
type timeKind uint8

const (
	threadTime    timeKind = iota // the thread could do nothing else
	networkTime                   // the thread was free
	recordingTime                 // the program lost nothing
)
