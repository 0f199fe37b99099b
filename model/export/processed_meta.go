package export

import (
	"cmp"
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"tokay/model"
	"tokay/model/internal/importnote"
	"tokay/model/internal/samplingnote"
	"tokay/model/internal/unwindnote"
)

// The versions that are written. The Firefox Profiler upgrades from them.
const (
	// processedVersion is the first that has the URLs of source maps.
	processedVersion = 61
	// versionWithOriginals is the first that has source text and original positions. See chooseVersion.
	versionWithOriginals = 64
	geckoVersion         = 36
	// extensionVersion is that of a library's "tokay" member.
	extensionVersion = 1
)

func restOf(rest map[string][]byte) object {
	members := object{}
	for key, value := range rest {
		members[key] = jsontext.Value(value)
	}
	return members
}

func (p *processed) meta() object {
	m := &p.profile.Meta
	meta := restOf(m.Rest)
	maps.Copy(meta, object{
		"preprocessedProfileVersion": p.tables.version, "version": geckoVersion, "processType": 0,
		"interval": number(m.Interval), "startTime": number(m.StartTime), "product": m.Product, "stackwalk": 0,
		"profilingStartTime": number(p.span.Start), "profilingEndTime": number(p.span.End),
		"categories": p.categories(), "markerSchema": p.schemas(), "extra": p.extra(p.tables.libs),
		// Without this the Firefox Profiler asks its server for names, and replaces ours.
		"symbolicated": p.tables.hasNames,
	})
	if m.StackBytes > 0 {
		meta[unwindnote.Key] = unwindnote.Of(p.profile)
	}
	note, isNeeded := importnote.Of(p.profile, p.Threads)
	if isNeeded {
		meta[importnote.Key] = note
	}
	sampling := samplingnote.Of(p.times, p.Threads)
	sampling.AddOffCPU(p.profile, p.Threads, p.kept.Start, p.kept.End)
	meta[samplingnote.Key] = sampling
	if m.StackWalk {
		meta["stackwalk"] = 1
	}
	for key, value := range map[string]string{
		"appBuildID":    m.BuildID,
		"updateChannel": m.Channel,
		"platform":      m.Platform,
		"oscpu":         m.OSCPU,
		"abi":           m.ABI,
		"CPUName":       m.CPU,
	} {
		setIfAny(meta, key, value)
	}
	setIfAny(meta, "physicalCPUs", m.PhysicalCPUs)
	setIfAny(meta, "logicalCPUs", m.LogicalCPUs)
	setIfAny(meta, "presymbolicated", m.NamedInFirefox)
	if m.CPUUnit != "" && meta["sampleUnits"] == nil {
		meta["sampleUnits"] = object{"time": "ms", "eventDelay": "ms", "threadCPUDelta": m.CPUUnit}
	}
	if len(m.Features)+len(m.ThreadFilters) > 0 && meta["configuration"] == nil {
		meta["configuration"] = object{"features": m.Features, "threads": m.ThreadFilters, "capacity": 0}
	}
	if len(m.Extensions) > 0 {
		meta["extensions"] = extensionTable(m.Extensions)
	}
	if len(p.threads) < len(p.profile.Threads) {
		delete(meta, "initialVisibleThreads")
		delete(meta, "initialSelectedThreads")
	}
	return meta
}

func extensionTable(extensions []model.Extension) object {
	var ids, names, urls []string
	for _, e := range extensions {
		ids = append(ids, e.ID)
		names = append(names, e.Name)
		urls = append(urls, e.BaseURL)
	}
	return object{"id": ids, "name": names, "baseURL": urls, "length": len(extensions)}
}

func (p *processed) categories() (list []object) {
	for _, c := range p.profile.Categories {
		list = append(list, object{"name": c.Name, "color": c.Color, "subcategories": c.Subcategories})
	}
	return list
}

func (p *processed) schemas() (list []object) {
	for _, s := range p.markers.Schemas() {
		schema := restOf(s.Rest)
		var fields []object
		for _, field := range s.Fields {
			fields = append(fields, schemaField(field))
		}
		maps.Copy(schema, object{"name": s.Name, "display": s.Display, "fields": fields})
		setIfAny(schema, "description", s.Description)
		setIfAny(schema, "tooltipLabel", s.TooltipLabel)
		setIfAny(schema, "tableLabel", s.TableLabel)
		setIfAny(schema, "chartLabel", s.ChartLabel)
		list = append(list, schema)
	}
	return list
}

func schemaField(f model.MarkerField) object {
	field := object{"key": f.Key, "format": cmp.Or(f.Format, "string")}
	setIfAny(field, "label", f.Label)
	setIfAny(field, "hidden", f.Hidden)
	if len(f.Private) > 0 {
		field["containsPII"] = f.Private
	}
	if f.Format == "table" {
		var columns []object
		for _, c := range f.Columns {
			column := object{}
			setIfAny(column, "type", c.Format)
			setIfAny(column, "label", c.Label)
			columns = append(columns, column)
		}
		field["format"] = object{"type": "table", "columns": columns}
	}
	return field
}

func (p *processed) libs() (list []object) {
	for _, id := range p.tables.libs {
		lib := p.redact.Lib(p.profile.Libs[id])
		entry := object{
			"name": lib.Name, "path": lib.Path, "debugName": lib.DebugName, "debugPath": lib.DebugPath,
			"breakpadId": lib.ID, "arch": lib.Arch, "codeId": nil,
		}
		setIfAny(entry, "codeId", lib.CodeID)
		if extension := p.libExtension(id); extension != (libExtension{Version: extensionVersion}) {
			entry["tokay"] = extension
		}
		list = append(list, entry)
	}
	return list
}

// libExtension is what it takes to symbolicate an export again and get what a first run gets.
type libExtension struct {
	Version    int    `json:"version"`
	Settled    bool   `json:"settled"`
	ForcedFile string `json:"forcedFile"`
	Bias       int64  `json:"bias"`
	// FileOffsets is set if the addresses are still positions in the file.
	FileOffsets bool `json:"fileOffsets"`
}

func (p *processed) libExtension(id model.LibID) libExtension {
	extension := libExtension{Version: extensionVersion}
	if names := p.symbols.Of(p.profile, id); names != nil {
		extension.Settled = names.Settled
		extension.ForcedFile = p.redact.File(names.ForcedFile)
		extension.Bias = names.Bias
	}
	extension.FileOffsets = !extension.Settled &&
		slices.ContainsFunc(p.profile.Libs[id].Addresses, func(a model.Address) bool {
			return a.Space == model.FileOffset
		})
	return extension
}

// pages returns those that a kept frame or marker belongs to, and the pages around them.
func (p *processed) pages() (list []object) {
	embedder := map[uint64]uint64{}
	for _, page := range p.profile.Pages {
		embedder[page.InnerWindowID] = page.EmbedderInnerWindowID
	}
	used := map[uint64]bool{}
	for _, thread := range p.threads {
		for window := range thread.windows {
			for ; window != 0 && !used[window]; window = embedder[window] {
				used[window] = true
			}
		}
	}
	for _, page := range p.profile.Pages {
		if !p.narrowed || used[page.InnerWindowID] {
			members := object{
				"tabID":                 page.TabID,
				"innerWindowID":         page.InnerWindowID,
				"embedderInnerWindowID": page.EmbedderInnerWindowID,
				"url":                   page.URL,
				"isPrivateBrowsing":     page.Private,
			}
			setIfAny(members, "favicon", page.Favicon)
			list = append(list, members)
		}
	}
	return list
}
