package cli

import (
	"slices"
	"testing"

	"tokay/model"
)

func TestFindThreadsByHost(t *testing.T) {
	p := &model.Profile{Threads: []model.Thread{
		{Name: "GeckoMain"},
		{Name: "GeckoMain", Site: "http://localhost:8000"},
		{Name: "GeckoMain", Site: "http://notlocalhost.test"},
		{Name: "DOM Worker", Site: "https://localhost:9000^userContextId=2"},
		{Name: "GeckoMain", Site: "http://[::1]:8000"},
		{Name: "GeckoMain", Site: "example.com"},
	}}
	for name, want := range map[string][]int{
		"localhost":              {1, 3},
		"LocalHost:8000":         {1},
		"http://localhost:8000":  {1},
		"https://localhost:9000": {3},
		"::1":                    {4},
		"[::1]":                  {4},
		"example.com":            {5},
		"dom worker":             {3},
		"local":                  nil,
		"test":                   nil,
		"":                       nil,
	} {
		if got := findThreads(p, name); !slices.Equal(got, want) {
			t.Errorf("%q finds %v, want %v", name, got, want)
		}
	}
}
