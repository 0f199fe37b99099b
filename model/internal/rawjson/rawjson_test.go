package rawjson

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"reflect"
	"strconv"
	"testing"
	"unicode/utf8"

	"tokay/internal/seedtest"

	"pgregory.net/rapid"
)

func decode(value []byte) any {
	switch value[0] {
	case '{':
		object := map[string]any{}
		for key, value := range Members(value) {
			object[string(key)] = decode(value)
		}
		return object
	case '[':
		array := []any{}
		for value := range Elements(value) {
			array = append(array, decode(value))
		}
		return array
	case '"':
		return Text(value)
	case 'n':
		return nil
	}
	if number, ok := Number(value); ok {
		return number
	}
	return string(value) == "true"
}

func FuzzAgainstEncodingJSON(f *testing.F) {
	f.Add([]byte(` { "a\"}" : [1e3, -2, {"b":null}, "]\\"], "\u00e9":true, "c":{} , "d":[ ]}`))
	f.Add([]byte(`{"a":"cut`))
	f.Fuzz(func(t *testing.T, text []byte) {
		edited := AppendEdited(nil, text, func(dst, _, value []byte) []byte { return append(dst, value...) })
		var want, again any
		if json.Unmarshal(text, &want) != nil || !utf8.Valid(text) {
			return
		}
		if got := decode(bytes.TrimSpace(text)); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
		if _, isObject := want.(map[string]any); isObject && (json.Unmarshal(edited, &again) != nil || !reflect.DeepEqual(again, want)) {
			t.Fatalf("copied as %s", edited)
		}
	})
}

func TestMain(m *testing.M) {
	seedtest.FixSeed()
	os.Exit(m.Run())
}

func TestNumbersReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		number := rapid.OneOf(rapid.Float64(), rapid.Float64Range(0, 1e6)).Draw(t, "number")
		exact, _ := strconv.ParseFloat(string(AppendNumber(nil, number)), 64)
		time, err := strconv.ParseFloat(string(AppendTime(nil, number)), 64)
		if exact != number || err != nil || math.Abs(time-number) > 2e-6 {
			t.Fatalf("read back as %v and %v", exact, time)
		}
	})
	for ms, want := range map[float64]string{1.05: "1.05", 0.1 + 0.2: "0.3", 7: "7", 0.000001: "0.000001", math.Inf(1): "null"} {
		if got := string(AppendTime(nil, ms)); got != want {
			t.Errorf("%v is written as %s", ms, got)
		}
	}
}
