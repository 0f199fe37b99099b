package gecko

import (
	"slices"

	"tokay/internal/model/metafields"
	"tokay/model"
	"tokay/model/internal/rawjson"
)

// progressType is the payload type of a step of visual progress. It and the markers' names are the
// Firefox Profiler's, so that a recording has the same markers before and after it was processed.
const progressType = "VisualMetricProgress"

// addVisualMarkers turns the progress that Browsertime measured into markers, on the main threads of
// the browser and of the page. It adds none if either thread is missing.
func (b *builder) addVisualMarkers() {
	metrics := metafields.Visual(b.profile)
	series := []struct {
		name  string
		steps []metafields.ProgressStep
	}{
		{"Visual", metrics.VisualProgress},
		{"ContentfulSpeedIndex", metrics.ContentfulSpeedIndexProgress},
		{"PerceptualSpeedIndex", metrics.PerceptualSpeedIndexProgress},
	}
	for _, each := range series {
		if len(each.steps) > 0 {
			b.addProgress(each.name, each.steps)
		}
	}
}

// addProgress adds one marker that lasts from the navigation to the last step, and one for each step.
func (b *builder) addProgress(name string, steps []metafields.ProgressStep) {
	threads := b.profile.Threads
	browser := slices.IndexFunc(threads, func(t model.Thread) bool { return isMainOf(&t, "default") })
	page := slices.IndexFunc(threads, func(t model.Thread) bool { return isMainOf(&t, "tab") && b.drawsPage(&t.Markers) })
	if browser < 0 || page < 0 {
		return
	}
	start := orElse(navigationStart(&threads[page].Markers), *steps[0].Time)
	end := *steps[len(steps)-1].Time
	category := b.testCategory()
	b.addSchemas([]model.MarkerSchema{{
		Name:       progressType,
		Display:    []string{"marker-chart", "marker-table"},
		TableLabel: "{marker.data.percentage}",
		Fields:     []model.MarkerField{{Key: "percentage", Label: "Percentage", Format: "percentage"}},
	}})

	for _, thread := range []int{browser, page} {
		m := &threads[thread].Markers
		nameIndex := int32(len(m.Strings))
		m.Strings = append(slices.Clip(m.Strings), name+" Progress", name+" Change")
		if !slices.Contains(m.Types, progressType) {
			m.Types = append(slices.Clip(m.Types), progressType)
		}
		row := addedMarker{name: nameIndex, category: category, payloadType: model.None}
		row.appendTo(m, model.Interval, min(start, end), end, nil)

		row.name = nameIndex + 1
		row.payloadType = int32(slices.Index(m.Types, progressType))
		for _, step := range steps {
			payload := rawjson.AppendNumber([]byte(`{"type":"`+progressType+`","percentage":`), step.Percent/100)
			row.appendTo(m, model.Instant, *step.Time, *step.Time, append(payload, '}'))
		}
		m.Payloads.Finish()
	}
}

func isMainOf(t *model.Thread, processType string) bool {
	return t.Name == "GeckoMain" && t.ProcessType == processType
}

// drawsPage reports whether a thread refreshed a page that no other page embeds.
func (b *builder) drawsPage(m *model.Markers) bool {
	isTopLevel := map[uint64]bool{}
	for _, page := range b.profile.Pages {
		isTopLevel[page.InnerWindowID] = page.EmbedderInnerWindowID == 0
	}
	for row, name := range m.Name {
		if m.Strings[name] != "RefreshDriverTick" {
			continue
		}
		window, _ := rawjson.Number(rawjson.Get(m.Payloads.At(row), "innerWindowID"))
		if window > 0 && isTopLevel[uint64(window)] {
			return true
		}
	}
	return false
}

// navigationStart returns the time of a thread's first navigation, or null.
func navigationStart(m *model.Markers) float64 {
	row := slices.IndexFunc(m.Name, func(name int32) bool { return m.Strings[name] == "Navigation::Start" })
	if row < 0 {
		return null
	}
	return m.Start[row]
}

func (b *builder) testCategory() model.CategoryID {
	category := slices.IndexFunc(b.profile.Categories, func(c model.Category) bool { return c.Name == "Test" })
	if category < 0 {
		return b.otherCategory
	}
	return model.CategoryID(category)
}

// addedMarker is a kind of marker that the file does not hold. Its name and type are indexes into a thread's lists.
type addedMarker struct {
	name, payloadType int32
	category          model.CategoryID
}

func (a addedMarker) appendTo(m *model.Markers, phase model.Phase, start, end float64, payload []byte) {
	m.Name = append(m.Name, a.name)
	m.Start = append(m.Start, start)
	m.End = append(m.End, end)
	m.Phase = append(m.Phase, phase)
	m.Category = append(m.Category, a.category)
	m.Type = append(m.Type, a.payloadType)
	m.Payloads.Append(payload)
	if m.TID != nil {
		m.TID = append(m.TID, "")
	}
}
