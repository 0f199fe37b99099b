package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"tokay/model"
	"tokay/symbolicate/internal/breakpad"
	"tokay/symbolicate/internal/locate"
	"tokay/symbolicate/internal/object"
	"tokay/symbolicate/internal/packing"
)

const (
	apiBatch    = 10_000    // addresses in one request
	apiMaxReply = 256 << 20 // bytes
)

var errOtherAddresses = errors.New("the reply is about other addresses")

// The shapes of /symbolicate/v5.
type (
	apiRequest struct {
		Jobs []apiJob `json:"jobs"`
	}
	apiJob struct {
		MemoryMap [][2]string   `json:"memoryMap"`
		Stacks    [][][2]uint64 `json:"stacks"`
	}
	apiReply struct {
		Results []struct {
			FoundModules map[string]bool `json:"found_modules"`
			Stacks       [][]apiFrame    `json:"stacks"`
		} `json:"results"`
	}
	apiCall struct {
		Function string  `json:"function"`
		File     string  `json:"file"`
		Line     float64 `json:"line"` // The dumpers write values that fit no line number.
	}
	apiFrame struct {
		apiCall
		ModuleOffset   string    `json:"module_offset"`
		FunctionOffset string    `json:"function_offset"`
		FunctionSize   string    `json:"function_size"`
		Inlines        []apiCall `json:"inlines"` // innermost first
	}
)

// Ask has the symbolication API name some of a module's relative addresses.
func (c *Client) Ask(ctx context.Context, api Server, m locate.Module, addresses []uint64) (object.Answer, error) {
	var answer object.Answer
	for batch := range slices.Chunk(addresses, apiBatch) {
		stack := make([][2]uint64, len(batch))
		for i, address := range batch {
			stack[i] = [2]uint64{0, address}
		}
		job := apiJob{[][2]string{{cmp.Or(m.DebugName, m.Name), m.ID}}, [][][2]uint64{stack}}
		body, err := json.Marshal(apiRequest{[]apiJob{job}})
		if err != nil {
			return object.Answer{}, err
		}
		r := request{url: api.url, body: body, terms: terms{Patience: c.patience}}
		err = c.do(ctx, r, func(content reply) error {
			locations, err := readReply(content, batch)
			answer.Locations = append(answer.Locations, locations...)
			return err
		})
		if err != nil {
			return object.Answer{}, err
		}
	}
	return answer, nil
}

func readReply(body io.Reader, addresses []uint64) ([]model.Location, error) {
	var reply apiReply
	content, err := packing.Unpack(body, nil)
	if err == nil {
		err = json.UnmarshalRead(io.LimitReader(content, apiMaxReply), &reply, jsontext.AllowInvalidUTF8(true))
	}
	if err != nil {
		return nil, fmt.Errorf("the reply is not the API's JSON (%w)", err)
	}
	if len(reply.Results) != 1 {
		return nil, errors.New("the reply holds no result")
	}
	result := reply.Results[0]
	for _, found := range result.FoundModules {
		if !found {
			return nil, ErrNotFound
		}
	}
	if len(result.Stacks) != 1 || len(result.Stacks[0]) != len(addresses) {
		return nil, errOtherAddresses
	}
	locations := make([]model.Location, len(addresses))
	for i, frame := range result.Stacks[0] {
		if echoed, err := strconv.ParseUint(frame.ModuleOffset, 0, 64); err == nil && echoed != addresses[i] {
			return nil, errOtherAddresses
		}
		locations[i] = frame.location(addresses[i])
	}
	return locations, nil
}

// location gives what the reader of Breakpad files would, since the server quotes such a file.
func (f apiFrame) location(address uint64) model.Location {
	location := model.Location{Address: address}
	offset, err := strconv.ParseUint(f.FunctionOffset, 0, 64)
	if err == nil && offset <= address {
		location.HasFunc = true
		location.FuncStart = address - offset
		size, err := strconv.ParseUint(f.FunctionSize, 0, 64)
		if err == nil {
			location.FuncSize = size
		}
	}
	outer, named := f.call()
	if !named {
		return location
	}
	location.Calls = []model.Call{outer}
	for _, inline := range slices.Backward(f.Inlines) {
		call, named := inline.call()
		if named {
			location.Calls = append(location.Calls, call)
		}
	}
	return location
}

func (a apiCall) call() (call model.Call, named bool) {
	call, named = breakpad.CallNamed(a.Function)
	call.File = a.File
	if math.Abs(a.Line) <= math.MaxInt32 {
		call.Line = breakpad.KnownLine(int64(a.Line))
	}
	return call, named
}
