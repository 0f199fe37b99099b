package marker

import (
	"cmp"
	"slices"

	"tokay/model/internal/rawjson"
)

// rowID is a marker row of any thread.
type rowID struct{ thread, row int32 }

// A stage is one step of an IPC message. Each may be recorded on another thread, or not at all.
type stage int

const (
	sent stage = iota
	transferStarted
	transferEnded
	arrived
	handled
	stageCount
)

// message is the rows of one IPC message.
type message struct {
	rows [stageCount]rowID
	seen [stageCount]bool
	sync bool
	// reached is the time before which none of the message's remaining stages can lie.
	reached float64
}

// messageKey is what all rows of a message have in common. Sequence numbers count for each channel,
// and a row does not name its channel, so several messages can share a key.
type messageKey struct{ from, to, sequence, kind string }

// messageRow is a row that records one stage of a message.
type messageRow struct {
	id    rowID
	stage stage
	time  float64
	sync  bool
}

// clockSkew is how many milliseconds the clocks of two processes may be apart.
const clockSkew = 1

// joinMessages returns the message that each IPC row of the profile belongs to.
func (x *Index) joinMessages() map[rowID]*message {
	rowsByKey := map[messageKey][]messageRow{}
	for thread := range int32(len(x.profile.Threads)) {
		for row := range int32(x.rowsOf(thread).Len()) {
			if x.schemaOfRow(thread, row).Name == ipcType {
				key, read := x.readMessageRow(rowID{thread, row})
				rowsByKey[key] = append(rowsByKey[key], read)
			}
		}
	}
	byRow := map[rowID]*message{}
	for _, rows := range rowsByKey {
		for _, m := range joinRows(rows) {
			for at, id := range m.rows {
				if m.seen[at] {
					byRow[id] = m
				}
			}
		}
	}
	return byRow
}

func (x *Index) readMessageRow(id rowID) (messageKey, messageRow) {
	rows := x.rowsOf(id.thread)
	key := messageKey{from: x.profile.Threads[id.thread].PID}
	read := messageRow{id: id, time: rowTime(rows, id.row)}
	var sending bool
	var phase []byte
	for name, value := range rawjson.Members(rows.Payloads.At(int(id.row))) {
		switch string(name) {
		case "otherPid":
			key.to = rawjson.Text(value)
		case "messageSeqno":
			key.sequence = string(value)
		case "messageType":
			key.kind = string(value)
		case "direction":
			sending = string(value) == `"sending"`
		case "phase":
			phase = rawjson.Unquote(value)
		case "sync":
			read.sync = string(value) == "true"
		}
	}
	if !sending {
		key.from, key.to = key.to, key.from
	}
	read.stage = stageOf(sending, string(phase))
	return key, read
}

func stageOf(sending bool, phase string) stage {
	inTransfer := phase == "transferStart" || phase == "transferEnd"
	switch {
	case !sending && inTransfer:
		return arrived
	case !sending:
		return handled
	case phase == "transferStart":
		return transferStarted
	case inTransfer:
		return transferEnded
	}
	return sent
}

// joinRows sorts the rows of one key into messages, one stage after another.
func joinRows(rows []messageRow) []*message {
	slices.SortStableFunc(rows, func(a, b messageRow) int {
		return cmp.Or(cmp.Compare(a.stage, b.stage), cmp.Compare(a.time, b.time))
	})
	var messages []*message
	for len(rows) > 0 {
		count := 1
		for count < len(rows) && rows[count].stage == rows[0].stage {
			count++
		}
		messages = joinStage(messages, rows[:count])
		rows = rows[count:]
	}
	return messages
}

// joinStage adds each row of one stage to a message that was under way by then, or else to a new one.
// The rows are in order of time, and no message is taken to overtake another.
func joinStage(messages []*message, rows []messageRow) []*message {
	if len(messages) == 1 && len(rows) == 1 && messages[0].reached <= rows[0].time+clockSkew {
		messages[0].add(rows[0])
		return messages
	}
	slices.SortStableFunc(messages, func(a, b *message) int { return cmp.Compare(a.reached, b.reached) })
	continuing, joined := chooseMessages(messages, rows)
	for i, row := range rows {
		if joined[i] {
			continuing[0].add(row)
			continuing = continuing[1:]
			continue
		}
		fresh := &message{}
		fresh.add(row)
		messages = append(messages, fresh)
	}
	return messages
}

// chooseMessages returns the messages that some row continues, in order, and says for each row whether it
// continues one. A thread that was not recorded leaves messages without a row. Those are taken to be the
// oldest, since a lost row is likelier than a long wait.
func chooseMessages(messages []*message, rows []messageRow) (continuing []*message, joined []bool) {
	joined = make([]bool, len(rows))
	chosen := make([]bool, len(messages))
	var underWay []int
	next := 0
	for i, row := range rows {
		for next < len(messages) && messages[next].reached <= row.time {
			underWay = append(underWay, next)
			next++
		}
		if len(underWay) > 0 {
			latest := len(underWay) - 1
			chosen[underWay[latest]] = true
			underWay = underWay[:latest]
			joined[i] = true
		}
	}
	for i, m := range messages {
		if chosen[i] {
			continuing = append(continuing, m)
		}
	}
	return continuing, joined
}

func (m *message) add(row messageRow) {
	// The sender notes the end of a transfer afterwards, when the message may have been handled already.
	if row.stage != transferEnded || m.seen == [stageCount]bool{} {
		m.reached = row.time
	}
	m.rows[row.stage] = row.id
	m.seen[row.stage] = true
	m.sync = row.sync
}
