package marker

import (
	"regexp"
	"slices"

	"tokay/model"
	"tokay/model/internal/rawjson"
)

// Place is somewhere that markers are shown, as a schema's display names it.
type Place string

// The places.
const (
	InChart    Place = "marker-chart"
	InTable    Place = "marker-table"
	InTooltip  Place = "tooltip" // no schema names it: every marker has one
	inOverview Place = "timeline-overview"
)

// schema is a model.MarkerSchema made ready for a million markers.
type schema struct {
	model.MarkerSchema
	labels    map[Place]template
	fields    map[string]*model.MarkerField
	indexKeys []string
	// flowFields are the fields that hold a flow ID.
	flowFields []model.MarkerField
	added      addedText
	// colorKey is the field that chooses a marker's colour, or "".
	colorKey string
}

// The formats of the fields that hold a flow ID.
const (
	flowFormat            = "flow-id"
	terminatingFlowFormat = "terminating-flow-id"
)

var untyped = compileSchema(model.MarkerSchema{Display: inChartAndTable})

func compileSchemas(recorded []model.MarkerSchema) map[string]*schema {
	schemas := map[string]*schema{}
	for _, s := range slices.Concat(joinedSchemas, recorded, olderSchemas) {
		if schemas[s.Name] == nil {
			schemas[s.Name] = compileSchema(s)
		}
	}
	return schemas
}

// leadingName matches the start of a table label that repeats the name, which has a column of its own.
var leadingName = regexp.MustCompile(`^\{\s*marker\.name\s*\}\s+[-–—]\s+`)

func compileSchema(s model.MarkerSchema) *schema {
	compiled := &schema{MarkerSchema: s, fields: map[string]*model.MarkerField{}, labels: map[Place]template{
		InChart:   parseTemplate(s.ChartLabel),
		InTable:   parseTemplate(leadingName.ReplaceAllString(s.TableLabel, "")),
		InTooltip: parseTemplate(s.TooltipLabel),
	}}
	for i, field := range s.Fields {
		compiled.fields[field.Key] = &s.Fields[i]
		if field.IndexesStrings() {
			compiled.indexKeys = append(compiled.indexKeys, field.Key)
		}
		if field.Format == flowFormat || field.Format == terminatingFlowFormat {
			compiled.flowFields = append(compiled.flowFields, field)
		}
	}
	compiled.colorKey = rawjson.Text(s.Rest["colorField"])
	compiled.added = describeAddedText(compiled)
	return compiled
}

func (x *Index) schemaOfRow(thread, row int32) *schema {
	if payloadType := x.rowsOf(thread).Type[row]; payloadType != model.None {
		return x.types[thread][payloadType]
	}
	return untyped
}

func (x *Index) schemaOf(m *Marker) *schema {
	if m.last == noRow {
		return jankSchema
	}
	if s := x.schemaOfRow(m.Thread, m.last); s != untyped {
		return s
	}
	return x.schemaOfRow(m.Thread, m.first)
}

// Type returns the type of a marker's payload, which is empty if it has none.
func (x *Index) Type(m Marker) string { return x.schemaOf(&m).Name }

// Description returns what a marker's schema says about markers of its type.
func (x *Index) Description(m Marker) string { return x.schemaOf(&m).Description }

// ShownIn returns the markers whose schemas ask for InChart or InTable.
func (x *Index) ShownIn(markers []Marker, place Place) []Marker {
	return filter(markers, func(m *Marker) bool { return slices.Contains(x.schemaOf(m).Display, string(place)) })
}

// Schemas returns the profile's schemas, and ours for the types that it uses but is too old to describe.
func (x *Index) Schemas() []model.MarkerSchema {
	schemas := slices.Clone(x.profile.Schemas)
	for _, older := range olderSchemas {
		described := slices.ContainsFunc(schemas, func(s model.MarkerSchema) bool { return s.Name == older.Name })
		used := slices.ContainsFunc(x.types, func(types []*schema) bool {
			return slices.Contains(types, x.schemas[older.Name])
		})
		if used && !described {
			schemas = append(schemas, older)
		}
	}
	return schemas
}

// StringIndexKeys returns the keys whose numbers index a thread's strings, in payloads of one type.
func (x *Index) StringIndexKeys(payloadType string) []string {
	if s := x.schemas[payloadType]; s != nil {
		return s.indexKeys
	}
	return nil
}
