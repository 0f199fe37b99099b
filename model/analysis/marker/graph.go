package marker

import (
	"encoding/json"
	"slices"

	"tokay/model"
	"tokay/model/internal/rawjson"
)

// maxPlots is how many of a schema's graphs are drawn in one track.
const maxPlots = 16

// Graph stands for the markers of one thread and one name whose schema asks for their numbers to be drawn.
type Graph struct {
	Thread int
	Name   string
	Plots  []Plot

	schema *schema
}

// Plot is one line or one row of bars in a Graph.
type Plot struct {
	// Key names the field that holds the number.
	Key string `json:"key"`
	// Type is "bar", "line" or "line-filled".
	Type string `json:"type"`
	// Color may be empty.
	Color string `json:"color"`
}

// plotsOf returns nothing for a schema that has no graphs, or damaged ones.
func plotsOf(s *schema) []Plot {
	var plots []Plot
	err := json.Unmarshal(s.Rest["graphs"], &plots)
	if err != nil {
		return nil
	}
	return plots[:min(len(plots), maxPlots)]
}

// Graphs lists the graphs of all threads, by thread and then by first appearance. It pairs no markers.
func (x *Index) Graphs() []Graph {
	plots := map[*schema][]Plot{}
	for _, s := range x.schemas {
		plots[s] = plotsOf(s)
	}
	hasPlots := func(s *schema) bool { return len(plots[s]) > 0 }
	var graphs []Graph
	for thread, types := range x.types {
		if slices.ContainsFunc(types, hasPlots) {
			graphs = append(graphs, x.graphsOf(thread, plots)...)
		}
	}
	return graphs
}

func (x *Index) graphsOf(thread int, plots map[*schema][]Plot) []Graph {
	type identity struct {
		name   string
		schema *schema
	}
	var graphs []Graph
	listed := map[identity]bool{}
	rows := x.rowsOf(int32(thread))
	for row, payloadType := range rows.Type {
		if payloadType == model.None {
			continue
		}
		s := x.types[thread][payloadType]
		id := identity{rows.Strings[rows.Name[row]], s}
		if len(plots[s]) == 0 || listed[id] || !holdsNumbers(rows.Payloads.At(row), plots[s]) {
			continue
		}
		listed[id] = true
		graphs = append(graphs, Graph{Thread: thread, Name: id.name, Plots: plots[s], schema: s})
	}
	return graphs
}

func holdsNumbers(payload []byte, plots []Plot) bool {
	for _, plot := range plots {
		_, isNumber := rawjson.Number(rawjson.Get(payload, plot.Key))
		if !isNumber {
			return false
		}
	}
	return true
}

// GraphValues returns a graph's markers in order of start, and for each plot their numbers.
// A marker that lacks any of the numbers is left out.
func (x *Index) GraphValues(graph Graph) (markers []Marker, values [][]float64) {
	values = make([][]float64, len(graph.Plots))
	for _, m := range x.Markers(graph.Thread) {
		if m.Name != graph.Name || x.schemaOf(&m) != graph.schema {
			continue
		}
		numbers := x.plottedNumbers(&m, graph.Plots)
		if numbers == nil {
			continue
		}
		markers = append(markers, m)
		for plot, number := range numbers {
			values[plot] = append(values[plot], number)
		}
	}
	return markers, values
}

// plottedNumbers returns nil unless the marker has a number for each plot.
func (x *Index) plottedNumbers(m *Marker, plots []Plot) []float64 {
	numbers := make([]float64, len(plots))
	for i, plot := range plots {
		number, isNumber := rawjson.Number(x.value(m, plot.Key))
		if !isNumber {
			return nil
		}
		numbers[i] = number
	}
	return numbers
}
