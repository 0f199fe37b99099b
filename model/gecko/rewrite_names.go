package gecko

import (
	"cmp"
	"strconv"
	"strings"

	"tokay/internal/model/location"
	"tokay/model"
	"tokay/model/internal/rawjson"
	"tokay/model/internal/redact"
)

// nameIndex leads from a library's entry and an address in it back to what Read made of them.
type nameIndex struct {
	profile   *model.Profile
	libs      map[model.LibKey]model.LibID
	locations map[addressKey]*model.Location // only those with a name
}

type addressKey struct {
	lib     model.LibID
	address model.Address
}

func newNameIndex(p *model.Profile, symbols model.Symbols) *nameIndex {
	x := &nameIndex{profile: p, libs: map[model.LibKey]model.LibID{}, locations: map[addressKey]*model.Location{}}
	for id := range model.LibID(len(p.Libs)) {
		x.libs[p.Libs[id].Key()] = id
		names := symbols.Of(p, id)
		for i, address := range p.Libs[id].Addresses {
			if names != nil && len(names.Locations[i].Calls) > 0 {
				x.locations[addressKey{lib: id, address: address}] = &names.Locations[i]
			}
		}
	}
	return x
}

// processNames names the run-time addresses of one process.
type processNames struct {
	*nameIndex
	entries []libEntry
	memory  *memoryMap
}

func (x *nameIndex) inProcess(c *processContext) *processNames {
	meta := &x.profile.Meta
	abi := cmp.Or(cmp.Or(c.meta, newMeta()).ABI, meta.ABI)
	return &processNames{x, c.libs, newMemoryMap(c.libs, abi, eraOf(meta.Format, meta.Version))}
}

// namedCall is one level of an address's name, as a raw frame holds it.
type namedCall struct {
	location string
	line     int32
	// A script has a column too, and the frame's own line and column are of no use for it.
	column   int32
	isScript bool
}

// A location string ends its library's name at the first closing bracket.
var libBrackets = strings.NewReplacer("(", "[", ")", "]")

// callsAt returns the calls of a location, outermost first, or none if it is not an address with a name.
func (n *processNames) callsAt(text string, use role) (calls []namedCall) {
	pc, isAddress := parseHex(text, "0x")
	entry, address, found := n.memory.locate(pc)
	if !isAddress || !found {
		return nil
	}
	address.Return = use == asCaller
	lib, known := n.libs[n.entries[entry].Key()]
	location := n.locations[addressKey{lib: lib, address: address}]
	if !known || location == nil {
		return nil
	}
	suffix := " (in " + libBrackets.Replace(cmp.Or(n.profile.Libs[lib].Name, n.profile.Libs[lib].ID)) + ")"
	for _, call := range location.Calls {
		calls = append(calls, namedCall{location: call.Name + suffix, line: call.Line})
	}
	return calls
}

// redactLocation keeps a location string's shape, so that it reads as the same kind of frame.
func (r *rewriter) redactLocation(text string) string {
	if !r.Redact.ChangesText() {
		return text
	}
	parsed := location.Parse(text)
	l := parsed.Func
	name := r.Redact.Func(l.Kind, l.Name)
	source := r.Redact.File(l.File)
	library := location.BaseName(r.Redact.LibName(parsed.Lib))
	switch {
	case l.Kind == model.Native && l.File != "":
		return name + " (in " + library + ") (" + source + ":" + strconv.Itoa(int(parsed.Line)) + ")"
	case l.Kind == model.Native:
		return name + " (in " + library + ")"
	case l.Kind != model.Script:
		return name
	}
	source += ":" + strconv.Itoa(int(l.Line))
	if l.Column > 0 {
		source += ":" + strconv.Itoa(int(l.Column))
	}
	if l.Name != "(root scope) "+l.File {
		source = name + " (" + source + ")"
	}
	if parsed.Source != model.None {
		source += "[" + strconv.Itoa(parsed.Source) + "]"
	}
	return source
}

func (r *rewriter) copySymbolicationTable() {
	r.out = append(rawjson.AppendKey(r.out, "symbolicationTable"), '{')
	for key := range r.members() {
		r.out = rawjson.AppendString(rawjson.AppendKey(r.out, r.redactLocation(key)), r.redactLocation(r.text()))
	}
	r.out = append(r.out, '}')
}

// copyListedSamples copies the samples of the first versions, each of which lists its frames.
func (r *rewriter) copyListedSamples(names *processNames) {
	r.out = append(r.out, '[')
	for range r.elements() {
		r.out = r.appendListedSample(rawjson.Separate(r.out), r.hold(nil), names)
		r.flush()
	}
	r.out = append(r.out, ']')
}

func (r *rewriter) appendListedSample(dst, sample []byte, names *processNames) []byte {
	if r.err != nil || sample[0] != '{' {
		return r.Redact.AppendValue(dst, sample, redact.Unknown)
	}
	dst = append(dst, '{')
	for key, value := range rawjson.Members(sample) {
		if string(key) != "frames" || value[0] != '[' {
			dst = r.Redact.AppendMember(dst, string(key), value, redact.ListedSample)
			continue
		}
		dst = append(rawjson.AppendKey(dst, key), '[')
		var last []byte
		for frame := range rawjson.Elements(value) {
			if !rawjson.IsNull(frame) {
				dst = r.appendListedFrame(dst, last, asCaller, names)
				last = frame
			}
		}
		dst = append(r.appendListedFrame(dst, last, asLeaf, names), ']')
	}
	return append(dst, '}')
}

// appendListedFrame appends a frame, if there is one, once for each level of its name.
func (r *rewriter) appendListedFrame(dst, frame []byte, use role, names *processNames) []byte {
	if frame == nil {
		return dst
	}
	location := frame
	if frame[0] == '{' {
		location = rawjson.Get(frame, "location")
	}
	calls := names.callsAt(rawjson.Text(location), use)
	if calls == nil {
		calls = []namedCall{{location: rawjson.Text(location)}}
	}
	for _, call := range calls {
		dst = r.appendFrameAt(rawjson.Separate(dst), frame, r.redactLocation(call.location))
	}
	return dst
}

// appendFrameAt appends a listed frame, which is a string or an object, with another location.
func (r *rewriter) appendFrameAt(dst, frame []byte, location string) []byte {
	if rawjson.IsString(frame) {
		return rawjson.AppendString(dst, location)
	}
	if frame[0] != '{' {
		return r.Redact.AppendValue(dst, frame, redact.Unknown)
	}
	dst = append(dst, '{')
	for key, value := range rawjson.Members(frame) {
		if string(key) == "location" && rawjson.IsString(value) {
			dst = rawjson.AppendString(rawjson.AppendKey(dst, key), location)
		} else {
			dst = r.Redact.AppendMember(dst, string(key), value, redact.ListedFrame)
		}
	}
	return append(dst, '}')
}
