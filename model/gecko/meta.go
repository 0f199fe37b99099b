package gecko

import (
	"bytes"
	"slices"

	"tokay/internal/model/unpack"
	"tokay/model"
)

// meta is the "meta" object of one process.
type meta struct {
	model.Meta
	processedVersion float64 // null in a raw profile
	shutdown         float64
	presymbolicated  bool
	categories       []model.Category
	schemas          []model.MarkerSchema
}

func newMeta() *meta {
	return &meta{
		Meta:             model.Meta{StartTime: null, Start: null, End: null, Rest: map[string][]byte{}},
		processedVersion: null,
		shutdown:         null,
	}
}

func (d *decoder) meta() *meta {
	m := newMeta()
	texts := map[string]*string{
		"product": &m.Product, "appBuildID": &m.BuildID, "updateChannel": &m.Channel,
		"platform": &m.Platform, "oscpu": &m.OSCPU, "abi": &m.ABI, "CPUName": &m.CPU,
	}
	numbers := map[string]*float64{
		"interval": &m.Interval, "startTime": &m.StartTime, "shutdownTime": &m.shutdown,
		"profilingStartTime": &m.Start, "profilingEndTime": &m.End,
		"preprocessedProfileVersion": &m.processedVersion,
	}
	integers := map[string]*int{"version": &m.Version, "physicalCPUs": &m.PhysicalCPUs, "logicalCPUs": &m.LogicalCPUs}
	for key := range d.members() {
		switch {
		case texts[key] != nil:
			*texts[key] = d.text()
		case numbers[key] != nil:
			*numbers[key] = d.float()
		case integers[key] != nil:
			*integers[key] = d.integer()
		default:
			d.metaMember(m, key)
		}
	}
	return m
}

func (d *decoder) metaMember(m *meta, key string) {
	switch key {
	case "stackwalk":
		m.StackWalk = d.flag()
	case "presymbolicated":
		d.keep(m.Rest, key, func() { m.presymbolicated = d.flag() })
	case "categories":
		m.categories = list(d.scanner, d.category)
		if len(m.categories) > maxCategories {
			d.fail(unpack.OverLimit(maxCategories, "categories"))
		}
	case "markerSchema":
		m.schemas = list(d.scanner, d.markerSchema)
	case "extensions":
		m.Extensions = d.extensions()
	case "configuration":
		d.keep(m.Rest, key, func() { d.configuration(&m.Meta) })
		// Up to Gecko 22 and processed 34, the active tab has another key.
		m.Rest[key] = bytes.Replace(m.Rest[key], []byte(`"activeBrowsingContextID":`), []byte(`"activeTabID":`), 1)
	case "sampleUnits":
		d.keep(m.Rest, key, func() { d.sampleUnits(&m.Meta) })
	default:
		d.keep(m.Rest, key, d.skip)
	}
}

func (s *scanner) configuration(m *model.Meta) {
	for key := range s.members() {
		switch key {
		case "features":
			m.Features = s.texts()
		case "threads":
			m.ThreadFilters = s.texts()
		}
	}
}

func (s *scanner) sampleUnits(m *model.Meta) {
	for key := range s.members() {
		switch key {
		case "threadCPUDelta":
			m.CPUUnit = s.text()
		case "time":
			m.AxisInBytes = s.text() == "bytes"
		}
	}
}

func (s *scanner) category() (c model.Category) {
	for key := range s.members() {
		switch key {
		case "name":
			c.Name = s.text()
		case "color":
			c.Color = s.text()
		case "subcategories":
			c.Subcategories = s.texts()
		}
	}
	return c
}

func (d *decoder) extensions() (extensions []model.Extension) {
	if d.peek() != '{' {
		d.skip()
		return nil
	}
	t := d.table("extensions", nil)
	id := t.columns["id"]
	name := t.columns["name"]
	url := t.columns["baseURL"]
	for row := range min(t.rows, maxItems) {
		extensions = append(extensions, model.Extension{ID: id.text(row), Name: name.text(row), BaseURL: url.text(row)})
	}
	return extensions
}

func (s *scanner) markerSchema() model.MarkerSchema {
	schema := model.MarkerSchema{Rest: map[string][]byte{}}
	for key := range s.members() {
		switch key {
		case "name":
			schema.Name = s.text()
		case "description":
			schema.Description = s.text()
		case "display":
			schema.Display = s.texts()
		case "tooltipLabel":
			schema.TooltipLabel = s.text()
		case "tableLabel":
			schema.TableLabel = s.text()
		case "chartLabel":
			schema.ChartLabel = s.text()
		case "data", "fields":
			s.markerFields(&schema)
		default:
			s.keep(schema.Rest, key, s.skip)
		}
	}
	return schema
}

// markerFields reads a schema's fields. Raw profiles put fixed text among them, of which
// the one labelled so, or else the first, is the description.
func (s *scanner) markerFields(schema *model.MarkerSchema) {
	fields := list(s, func() model.MarkerField {
		field, fixed := s.markerField()
		if field.Key == "" && (schema.Description == "" || field.Label == "Description") {
			schema.Description = fixed
		}
		return field
	})
	schema.Fields = slices.DeleteFunc(fields, func(field model.MarkerField) bool { return field.Key == "" })
}

// markerField reads a field, or a column of a field that is a table.
func (s *scanner) markerField() (field model.MarkerField, fixed string) {
	for key := range s.members() {
		switch key {
		case "key":
			field.Key = s.text()
		case "label":
			field.Label = s.text()
		case "value":
			fixed = s.text()
		case "hidden":
			field.Hidden = s.flag()
		case "containsPII":
			field.Private = s.texts()
		case "columns":
			field.Columns = list(s, s.markerColumn)
		case "format", "type":
			if s.peek() == '{' {
				nested := s.markerColumn()
				field.Format, field.Columns = nested.Format, nested.Columns
			} else {
				field.Format = s.text()
			}
		}
	}
	return field, fixed
}

func (s *scanner) markerColumn() model.MarkerField {
	field, _ := s.markerField()
	return field
}
