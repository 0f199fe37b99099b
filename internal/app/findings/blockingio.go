package findings

import (
	"fmt"

	"tokay/internal/app/report"
	"tokay/model"
)

// blockingIO finds a main thread that reads and writes files itself.
var blockingIO = rule{
	name:      "blocking-io",
	find:      findBlockingIO,
	leastMs:   50,
	namesFile: true,
	title: func(c *cause) string {
		if !c.thread.hasFileMarkers(c.thread.id) {
			return fmt.Sprintf("%s blocked the main thread for %s while it waited for files.", c.who("File I/O"), c.cost())
		}
		operations := report.Counted(c.count, "file operation", "file operations")
		if c.detail != "" {
			operations += ", the longest on " + fileSlot
		}
		return fmt.Sprintf("%s blocked the main thread for %s with %s.", c.who("File I/O"), c.cost(), operations)
	},
	advice: "Move the reading and writing off the main thread.",
	evidence: func(c *cause) evidence {
		if !c.thread.hasFileMarkers(c.thread.id) {
			return c.inTree("While waiting for files", "").onlyWaiting()
		}
		return c.inMarkers(nameSearch(fileMarker), "--sort", "duration", "--limit", "20")
	},
	effect: countedAs("blocking file operation", "blocking file operations"),
}

// fileMarker is the name of the marker, and the type of its payload.
const fileMarker = "FileIO"

func findBlockingIO(t *thread) []incident {
	switch {
	case !t.IsMain:
		return nil
	case t.hasFileMarkers(t.id):
		return findFileOperations(t)
	case t.hasSwitchEvents(t.id):
		return t.runsOf(func(s *sample) bool { return s.waits() && s.traits.has(usesFile) && !s.traits.has(awaitsCPU) })
	}
	return nil
}

func findFileOperations(t *thread) []incident {
	var incidents []incident
	previousEnd := allTime.Start
	for _, operation := range t.intervals(fileMarker) {
		// Firefox also lists the I/O of other threads here, with their IDs.
		_, onOtherThread := t.index.Number(operation, "threadId")
		// An operation inside another is the same one, as a lower layer saw it.
		if onOtherThread || operation.Start < previousEnd {
			continue
		}
		previousEnd = operation.End
		stack := model.StackID(model.None)
		cause, hasStack := t.index.Cause(operation)
		if hasStack {
			stack = cause.Stack
		}
		if t.isPage && !t.isUsersScript(stack) {
			continue
		}
		file := report.LastPart(t.index.Text(operation, "filename"))
		incidents = append(incidents, incidentIn(spanOf(operation), file, t.blameStack(stack, operation.Duration())))
	}
	return incidents
}
