package marker

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

// messageRows returns rows of one stage that all have the same key, for messages from process 1 to process 2.
func messageRows(direction, phase string, times ...float64) []string {
	other := map[string]int{"sending": 2, "receiving": 1}[direction]
	var rows []string
	for _, time := range times {
		rows = append(rows, fmt.Sprintf(
			`[0,%g,0,0,{"type":"IPC","otherPid":%d,"messageSeqno":1,"messageType":"Hi","direction":%q,"phase":%q}]`,
			time, other, direction, phase))
	}
	return rows
}

// exchange returns the index of a sender and of one receiving thread for each arrival.
func exchange(t *testing.T, sends, arrivals []float64) *Index {
	threads := []string{thread(1, 1, messageRows("sending", "endpoint", sends...)...)}
	for i, time := range arrivals {
		threads = append(threads, thread(2, 2+i, messageRows("receiving", "endpoint", time)...))
	}
	return indexOf(t, threads...)
}

func TestMessagesOfOneKeyPairInOrderOfTime(t *testing.T) {
	for name, c := range map[string]struct {
		sends, arrivals []float64
		want            string
	}{
		"threads in another order":  {[]float64{10, 80}, []float64{83, 12}, "IPCOut 10-12, IPCOut 80-83"},
		"both under way":            {[]float64{11, 10}, []float64{25, 20}, "IPCOut 10-20, IPCOut 11-25"},
		"sent before the recording": {[]float64{10}, []float64{5, 12}, "IPCOut 10-12"},
		"an arrival is lost":        {[]float64{10, 80}, []float64{83}, "IPCOut 10?, IPCOut 80-83"},
		"the last has not arrived":  {[]float64{10, 80}, []float64{12}, "IPCOut 10-12, IPCOut 80?"},
		"halves of two messages":    {[]float64{80}, []float64{12}, "IPCOut 80?"},
		"clocks a little apart":     {[]float64{10}, []float64{9.5}, "IPCOut 10-10"},
	} {
		t.Run(name, func(t *testing.T) { prints(t, spell(exchange(t, c.sends, c.arrivals).Markers(0)), c.want) })
	}
}

func TestAMessageCanBeHandledBeforeItsTransferEnds(t *testing.T) {
	transfers := slices.Concat(
		messageRows("sending", "transferStart", 11, 81), messageRows("sending", "transferEnd", 19, 89))
	x := indexOf(t,
		thread(1, 1, messageRows("sending", "endpoint", 10, 80)...),
		thread(1, 2, transfers...),
		thread(2, 3, messageRows("receiving", "endpoint", 12, 83)...))
	prints(t, spell(x.Markers(0, 1)), "IPCOut 10-12, IPCOut 80-83")
}

func expectNoArrivalBeforeSending(t *testing.T, x *Index, skew float64) {
	t.Helper()
	timeOf := func(id rowID) float64 { return rowTime(x.rowsOf(id.thread), id.row) }
	for _, m := range x.messages() {
		if m.seen[sent] && m.seen[handled] && timeOf(m.rows[handled])+skew < timeOf(m.rows[sent]) {
			t.Fatalf("a message is sent at %g and handled at %g", timeOf(m.rows[sent]), timeOf(m.rows[handled]))
		}
	}
}

func TestNoMessageArrivesBeforeItIsSent(t *testing.T) {
	expectNoArrivalBeforeSending(t, NewIndex(realRecording(t)), 0)
	random := rand.New(rand.NewPCG(1, 1))
	times := func() []float64 {
		list := make([]float64, random.IntN(6))
		for i := range list {
			list[i] = float64(random.IntN(100))
		}
		return list
	}
	for range 100 {
		sends := times()
		arrivals := times()
		x := exchange(t, sends, arrivals)
		expectNoArrivalBeforeSending(t, x, clockSkew)
		prints(t, len(x.Markers()), fmt.Sprint(len(sends)+len(arrivals)))
	}
}
