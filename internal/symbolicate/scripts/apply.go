package scripts

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"tokay/internal/symbolicate/jstext"
	"tokay/internal/symbolicate/sourcemap"
	"tokay/model"
)

// original is one source of a map.
type original struct {
	Text
	address string
	ignored bool
}

// naming is what one map makes of one script.
type naming struct {
	names     *model.ScriptNames
	named     int
	evidence  Evidence
	originals map[string]original
	// lacksText is set if some function lies in a source whose text is not at hand.
	lacksText bool
	// usedDisk is set if some text came from beside the map.
	usedDisk bool
}

// namer applies one map to one script.
type namer struct {
	naming
	profile *model.Profile
	script  *Script
	parsed  *sourcemap.Map
	// mapPath is where the map is, and mapURL is the address that its sources are relative to.
	mapPath, mapURL string
	// folder holds the map on disk. It is "" unless the sources beside the map may be read.
	folder  string
	sources map[int32]original
	// spellings holds the map's own spelling of each source in originals.
	spellings map[string]string
	landings  []landing
}

func (n *namer) apply(ctx context.Context) (naming, error) {
	n.naming = naming{names: newNames(), originals: map[string]original{}}
	n.sources = map[int32]original{}
	n.spellings = map[string]string{}
	n.landings = nil
	var funcs []mappedFunc
	var frames []model.FrameID
	var positions []sourcemap.Position
	for _, id := range n.script.Funcs {
		if start, ok := n.script.startOf(&n.profile.Funcs[id]); ok {
			funcs = append(funcs, mappedFunc{id: id, start: start})
			positions = append(positions, start)
		}
	}
	for _, id := range n.script.Frames {
		frame := &n.profile.Frames[id]
		if position, ok := n.script.positionOf(frame.Line, frame.Column); ok {
			frames = append(frames, id)
			positions = append(positions, position)
		}
	}
	answers, err := n.parsed.Lookup(ctx, positions)
	if err != nil {
		return naming{}, err
	}
	bySource := map[int32][]mappedFunc{}
	for i, answer := range answers {
		isMapped := answer.Mapped && n.parsed.Sources[answer.Source].URL != ""
		// A bundler's own code is unmapped too, but it lies among code that is mapped.
		if isMapped || !answer.Exists && !answer.Next.Exists {
			n.evidence.Mapped.add(isMapped)
		}
		switch {
		case i < len(funcs):
			funcs[i].Answer = answer
			source, ok := funcs[i].source()
			if ok && n.parsed.Sources[source].URL != "" {
				bySource[source] = append(bySource[source], funcs[i])
			}
		case isMapped:
			n.names.Frames[frames[i-len(funcs)]] = n.placeOf(answer.Segment)
		}
	}
	for _, source := range slices.Sorted(maps.Keys(bySource)) {
		if ctx.Err() != nil {
			return naming{}, ctx.Err()
		}
		n.nameFunctions(source, bySource[source])
	}
	n.evidence.Tail = missingTail(n.landings)
	return n.naming, nil
}

func (n *namer) placeOf(segment sourcemap.Segment) model.ScriptPlace {
	return model.ScriptPlace{
		File:   n.source(segment.Source).address,
		Line:   max(0, segment.Original.Line+1),
		Column: max(0, segment.Original.Column+1),
	}
}

// source returns one of the map's sources, and reads its text the first time.
func (n *namer) source(index int32) original {
	if source, ok := n.sources[index]; ok {
		return source
	}
	listed := n.parsed.Sources[index]
	source := original{address: sourcemap.Resolve(n.mapURL, listed.URL), ignored: listed.Ignored}
	// Two paths that lead out of the site's root can resolve to one URL.
	if spelling, ok := n.spellings[source.address]; ok && spelling != listed.URL {
		source.address = listed.URL
	}
	source.Text = Text{n.mapPath, n.parsed.Content(int(index))}
	if source.Content == "" && n.folder != "" {
		source.Text = readBeside(n.folder, listed.URL)
		n.usedDisk = n.usedDisk || source.Content != ""
	}
	// The sections of an index map can each have a file of one name, such as "index.js".
	namesake := n.originals[source.address]
	if namesake.Content != "" && source.Content != "" && namesake.Content != source.Content {
		source.address += "?" + strconv.Itoa(int(index))
	}
	n.sources[index] = source
	n.spellings[source.address] = listed.URL
	n.originals[source.address] = source
	return source
}

// readBeside reads a source that a map on disk names by a relative path. It finds nothing but scripts.
func readBeside(folder, reference string) Text {
	// webpack writes "webpack://NAME/./src/a.ts", from the folder of the project. The map lies one below.
	_, inProject, isWebpack := strings.Cut(reference, "/./")
	if isWebpack && strings.HasPrefix(reference, "webpack:") {
		reference = "../" + inProject
	}
	isRelative := !sourcemap.HasScheme(reference) && strings.IndexAny(reference, `/\`) != 0
	if !isRelative || !jstext.IsKnown(reference) {
		return Text{}
	}
	path := filepath.Join(folder, filepath.FromSlash(reference))
	content, err := readRegular(path, jstext.MaxSize)
	if err != nil {
		return Text{}
	}
	return Text{path, strings.TrimPrefix(string(content), "\ufeff")}
}
