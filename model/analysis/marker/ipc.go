package marker

import (
	"cmp"

	"tokay/model/internal/rawjson"
)

// rowID is a marker row of any thread.
type rowID struct{ thread, row int32 }

// A stage is one step of an IPC message. Each may be recorded on another thread.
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
}

type messageKey struct{ from, to, sequence, kind string }

// namesakes are the messages of one key. Sequence numbers count for each channel, so two
// processes can use one several times. Such messages are joined in order.
type namesakes struct {
	messages []*message
	taken    [stageCount]int32
}

// next returns the first message that lacks a stage.
func (n *namesakes) next(at stage) *message {
	if int(n.taken[at]) == len(n.messages) {
		n.messages = append(n.messages, &message{})
	}
	n.taken[at]++
	return n.messages[n.taken[at]-1]
}

func (x *Index) joinMessages() map[rowID]*message {
	byKey, byRow := map[messageKey]*namesakes{}, map[rowID]*message{}
	for thread := range int32(len(x.profile.Threads)) {
		rows := x.rowsOf(thread)
		for row := range int32(rows.Len()) {
			if x.schemaOfRow(thread, row).Name != ipcType {
				continue
			}
			key, stage, sync := readMessage(x.profile.Threads[thread].PID, rows.Payloads.At(int(row)))
			if byKey[key] == nil {
				byKey[key] = &namesakes{}
			}
			m := byKey[key].next(stage)
			m.sync = sync
			m.rows[stage], m.seen[stage] = rowID{thread, row}, true
			byRow[rowID{thread, row}] = m
		}
	}
	return byRow
}

func readMessage(pid string, payload []byte) (key messageKey, at stage, sync bool) {
	key.from = pid
	var sending bool
	var phase []byte
	for name, value := range rawjson.Members(payload) {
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
			sync = string(value) == "true"
		}
	}
	inTransfer := string(phase) == "transferStart" || string(phase) == "transferEnd"
	if !sending {
		key.from, key.to = key.to, key.from
	}
	switch {
	case !sending && inTransfer:
		at = arrived
	case !sending:
		at = handled
	case string(phase) == "transferStart":
		at = transferStarted
	case inTransfer:
		at = transferEnded
	}
	return key, at, sync
}

// shownAt returns the stage of a row, and whether it gets a marker. The two endpoints do.
// If one was not recorded, so does the first step on each other thread.
func (m *message) shownAt(id rowID) (stage, bool) {
	at := sent
	for !m.seen[at] || m.rows[at] != id {
		at++
	}
	if at == sent || at == handled {
		return at, true
	}
	for other := range stageCount {
		if m.seen[other] && (other < at || other == handled) && m.rows[other].thread == id.thread {
			return at, false
		}
	}
	return at, !m.seen[sent] || !m.seen[handled]
}

var messageNames = map[[2]bool]string{{false, false}: "IPCIn", {false, true}: "IPCOut", {true, false}: "SyncIPCIn", {true, true}: "SyncIPCOut"}

func (p *pairing) addMessage(row int32) {
	id := rowID{p.thread, row}
	message := p.messages()[id]
	at, shown := message.shownAt(id)
	if !shown {
		return
	}
	m := p.add(row)
	m.Name = messageNames[[2]bool{message.sync, at < arrived}]
	if m.Incomplete = !message.seen[sent] || !message.seen[handled]; m.Incomplete {
		m.Instant = m.Start == m.End
		return
	}
	from, to := message.rows[sent], message.rows[handled]
	m.Start = rowTime(p.rowsOf(from.thread), from.row)
	m.End = max(m.Start, rowTime(p.rowsOf(to.thread), to.row))
}

// messageField returns the fields of an IPC marker that come from the message's other rows.
func (x *Index) messageField(m *Marker, key string) string {
	id := rowID{m.Thread, m.last}
	message := x.messages()[id]
	endpoint := func(at stage) string {
		if !message.seen[at] {
			return ""
		}
		return threadLabel(&x.profile.Threads[message.rows[at].thread])
	}
	switch key {
	case "sendThreadName":
		return endpoint(sent)
	case "recvThreadName":
		return endpoint(handled)
	case "niceDirection":
		other := x.processLabel(rawjson.Text(x.value(m, "otherPid")))
		if at, _ := message.shownAt(id); at < arrived {
			return "sent to " + cmp.Or(endpoint(handled), other)
		}
		return "received from " + cmp.Or(endpoint(sent), other)
	}
	return ""
}
