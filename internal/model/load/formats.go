package load

import (
	"context"

	"tokay/internal/model/chrome"
	"tokay/internal/model/cleopatra"
	"tokay/internal/model/unpack"
	"tokay/model"
	"tokay/model/gecko"
)

// formats is tried from the top. Gecko must come last, because it accepts any JSON object.
var formats = []Format{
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
		Name:       "Cleopatra text",
		Extensions: []string{".sps"},
		Sniff:      cleopatra.Sniff,
		Read: func(_ context.Context, content *unpack.Content, options Options) (*model.Profile, error) {
			return cleopatra.Read(content, options.Salvage)
		},
	},
	{
		Name:       "Gecko",
		Extensions: []string{".json", ".jsonl", ".jslb", ".profile"},
		Keys: []string{
			"meta", "libs", "threads", "processes", "counters", "pages", "shared",
			"profile", "profileJSON", "profileString", "symbolicationTable",
		},
		Sniff:         gecko.Sniff,
		SniffStrictly: gecko.SniffStrictly,
		Read: func(ctx context.Context, content *unpack.Content, options Options) (*model.Profile, error) {
			return gecko.Read(ctx, content, gecko.Options{Salvage: options.Salvage, Sidecar: options.Sidecar})
		},
	},
}
