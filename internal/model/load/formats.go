package load

import (
	"context"

	"tokay/internal/model/chrome"
	"tokay/internal/model/cleopatra"
	"tokay/internal/model/folded"
	"tokay/internal/model/perfdata"
	"tokay/internal/model/perfscript"
	"tokay/internal/model/pprof"
	"tokay/internal/model/simpleperf"
	"tokay/internal/model/speedscope"
	"tokay/internal/model/unpack"
	"tokay/model"
	"tokay/model/gecko"
)

const (
	geckoName     = "Gecko"
	cleopatraName = "Cleopatra text"
)

// formats is tried from the top. Gecko must come last, because it accepts any JSON object.
var formats = []Format{
	{Name: "perf.data", Sniff: perfdata.Sniff, Read: readPerf},
	{
		Name:  "Chrome trace",
		Keys:  []string{"traceEvents"},
		Sniff: chrome.SniffEventArray,
		Read: func(_ context.Context, content *unpack.Content, options Options) (*model.Profile, error) {
			return chrome.ReadTrace(content, options.Salvage)
		},
	},
	{
		Name:          "V8 CPU profile",
		Extensions:    []string{".cpuprofile"},
		Keys:          []string{"nodes", "timeDeltas"},
		SniffStrictly: chrome.SniffNodes,
		Read: func(_ context.Context, content *unpack.Content, options Options) (*model.Profile, error) {
			return chrome.ReadCPUProfile(content, options.Salvage)
		},
	},
	{
		Name:          "speedscope",
		Keys:          speedscope.Keys,
		SniffStrictly: speedscope.SniffStrictly,
		Read: func(_ context.Context, content *unpack.Content, options Options) (*model.Profile, error) {
			return speedscope.Read(content, options.Salvage)
		},
	},
	{
		Name:  "simpleperf",
		Sniff: simpleperf.Sniff,
		Read: func(_ context.Context, content *unpack.Content, options Options) (*model.Profile, error) {
			return simpleperf.Read(content, options.Event, options.Salvage)
		},
	},
	{
		Name:       cleopatraName,
		Extensions: []string{".sps"},
		Sniff:      cleopatra.Sniff,
		Read: func(_ context.Context, content *unpack.Content, options Options) (*model.Profile, error) {
			return cleopatra.Read(content, options.Salvage)
		},
	},
	{
		Name:  "perf script",
		Sniff: perfscript.Sniff,
		Read: func(_ context.Context, content *unpack.Content, options Options) (*model.Profile, error) {
			return perfscript.Read(content, options.Event, options.Salvage)
		},
	},
	{
		Name:          "folded stacks",
		Extensions:    []string{".folded", ".collapsed"},
		Sniff:         folded.Sniff,
		SniffStrictly: folded.SniffStrictly,
		Read: func(_ context.Context, content *unpack.Content, options Options) (*model.Profile, error) {
			return folded.Read(content, options.Salvage)
		},
	},
	{
		Name:       "pprof",
		Extensions: []string{".pprof"},
		Sniff:      pprof.Sniff,
		Read: func(_ context.Context, content *unpack.Content, options Options) (*model.Profile, error) {
			return pprof.Read(content, options.Event, options.Salvage)
		},
	},
	{
		Name:       geckoName,
		Extensions: []string{".json", ".jsonl", ".jslb", ".profile"},
		Keys: []string{
			"meta", "libs", "threads", "processes", "counters", "pages", "shared",
			"profile", "profileJSON", "profileString", "symbolicationTable",
		},
		Sniff:         gecko.Sniff,
		SniffStrictly: gecko.SniffStrictly,
		Read: func(ctx context.Context, content *unpack.Content, options Options) (*model.Profile, error) {
			return gecko.Read(ctx, content, gecko.Options{
				Salvage:        options.Salvage,
				Sidecar:        options.Sidecar,
				OnFirstProcess: options.OnFirstProcess,
			})
		},
	},
}
