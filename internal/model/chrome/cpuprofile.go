package chrome

import (
	"bytes"
	"errors"
	"fmt"
	"math"

	"github.com/go-json-experiment/json"
)

// cpuProfile is one run of V8's sampler on one thread. Its times are in microseconds.
type cpuProfile struct {
	Nodes      []node  `json:"nodes"`
	StartTime  float64 `json:"startTime"`
	Samples    numbers `json:"samples"`    // the ID of each sample's innermost node
	TimeDeltas numbers `json:"timeDeltas"` // since the previous sample, which may have been taken later

	// lines and columns count from 1, and say where each sample's innermost function was. Only traces have them.
	lines, columns numbers
}

// node is one call in the tree of all sampled stacks. It names either its parent or its children.
type node struct {
	ID            int64       `json:"id"`
	Parent        *int64      `json:"parent"`
	Children      []int64     `json:"children"`
	CallFrame     callFrame   `json:"callFrame"`
	PositionTicks []lineTicks `json:"positionTicks"`
}

// callFrame is a function. Its line and column count from 0, and are absent or -1 if unknown.
type callFrame struct {
	FunctionName string `json:"functionName"`
	URL          string `json:"url"`
	LineNumber   *int32 `json:"lineNumber"`
	ColumnNumber *int32 `json:"columnNumber"`
}

// lineTicks counts the samples of a node on one line, which counts from 1.
type lineTicks struct {
	Line  int32 `json:"line"`
	Ticks int32 `json:"ticks"`
}

// numbers is an array of numbers that decodes several times as fast as a plain slice.
type numbers []float64

var errNotNumbers = errors.New("a list of samples holds something that is no number")

// UnmarshalJSON takes valid JSON.
func (n *numbers) UnmarshalJSON(text []byte) error {
	if string(text) == "null" {
		return nil
	}
	if text[0] != '[' {
		return errNotNumbers
	}
	cells := bytes.TrimSpace(text[1 : len(text)-1])
	*n = make(numbers, 0, bytes.Count(cells, []byte(","))+1)
	for start := 0; start < len(cells); {
		// Nearly every cell is a small whole number.
		const longestWhole = 9
		whole := 0
		end := start
		for end < min(len(cells), start+longestWhole) && isDigit(cells[end]) {
			whole = whole*10 + int(cells[end]-'0')
			end++
		}
		if byteAt(cells, end) == ',' {
			*n = append(*n, float64(whole))
			start = end + 1
			continue
		}
		cell, _, _ := bytes.Cut(cells[start:], []byte(","))
		err := n.add(bytes.TrimSpace(cell))
		if err != nil {
			return err
		}
		start += len(cell) + 1
	}
	return nil
}

func (n *numbers) add(text []byte) error {
	number := parseNumber(text)
	if math.IsNaN(number) {
		return errNotNumbers
	}
	*n = append(*n, number)
	return nil
}

// profileMemory estimates the memory that the nodes and samples in some JSON take until the profile is built.
func profileMemory(text []byte) int {
	// Two bytes can be a sample, and three a node.
	const perByte, perObject = 16, 200
	return perByte*len(text) + perObject*bytes.Count(text, []byte("{"))
}

// read reads a file that holds one profile. After an error, the profile has what came before it.
func (p *cpuProfile) read(s *stream) error {
	eachElement := func(add func(text []byte) error) error {
		return s.elements(func() error {
			text, err := s.value()
			if err != nil {
				return err
			}
			err = s.budget.Spend(profileMemory(text))
			if err == nil {
				err = add(text)
			}
			if err != nil {
				return s.errorHere(err)
			}
			return nil
		})
	}
	err := s.members(func(key string) error {
		switch key {
		case "nodes":
			return eachElement(p.addNode)
		case "samples":
			return eachElement(p.Samples.add)
		case "timeDeltas":
			return eachElement(p.TimeDeltas.add)
		}
		text, err := s.value()
		if key == "startTime" && !math.IsNaN(parseNumber(text)) {
			p.StartTime = parseNumber(text)
		}
		return err
	})
	if err != nil {
		return err
	}
	return s.finish()
}

func (p *cpuProfile) addNode(text []byte) error {
	var added node
	err := json.Unmarshal(text, &added, lenient)
	if err != nil {
		return damaged("a node of the profile", err)
	}
	p.Nodes = append(p.Nodes, added)
	return nil
}

// damaged words an error of decoding by the place in the JSON, and not by Go's types.
func damaged(what string, err error) error {
	semantic, hasPlace := errors.AsType[*json.SemanticError](err)
	if !hasPlace || semantic.JSONPointer == "" {
		return fmt.Errorf("%s is damaged", what)
	}
	return fmt.Errorf("%s has a wrong value at %.80q", what, semantic.JSONPointer)
}
