package perfdata

import (
	"encoding/hex"
	"fmt"
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tokay/internal/model/unwind"
	"tokay/model"
)

// kernelName is followed in its mapping by the symbol from which the kernel's addresses count.
const kernelName = "[kernel.kallsyms]"

// kernelPID stands in a mapping for the process of the kernel and its modules.
const kernelPID = -1

var (
	jitDumpName = regexp.MustCompile(`^jit-\d.*\.dump$`)
	// anonymousPath matches memory that no file backs. Code in it was generated while the program ran.
	anonymousPath = regexp.MustCompile(`^(//anon|/dev/zero|/anon_hugepage|/memfd:|/SYSV|\[anon|\[heap|\[stack)`)
)

// libraries makes the library of each mapping.
type libraries struct {
	builder  *model.Builder
	arch     string
	buildIDs map[string][]byte
	// jitDumps holds the path of each process's jitdump file. A runtime maps that file to make it known.
	jitDumps map[int32]string
	binaries map[model.LibID]*unwind.Library
}

func (r *recording) newLibraries() *libraries {
	l := &libraries{
		builder: r.builder, arch: archName(r.arch), buildIDs: r.buildIDs,
		jitDumps: map[int32]string{}, binaries: map[model.LibID]*unwind.Library{},
	}
	for i := range r.changes {
		c := &r.changes[i]
		if c.mapped != nil && jitDumpName.MatchString(path.Base(c.mapped.path)) {
			l.jitDumps[c.pid] = c.mapped.path
		}
	}
	return l
}

// archName turns what "uname -m" prints into Tokay's name for it.
func archName(machine string) string {
	if machine == "aarch64" {
		return "arm64"
	}
	return machine
}

func (m *mapRequest) blankMapping() *mapping {
	end := m.start + min(m.size, math.MaxUint64-m.start)
	return &mapping{start: m.start, end: end, base: m.start, lib: model.None}
}

// userMapping leaves addresses as positions in the file, since only the binary can say where those are loaded.
func (l *libraries) userMapping(pid int32, request *mapRequest) *mapping {
	m := request.blankMapping()
	m.space = model.FileOffset
	if anonymousPath.MatchString(request.path) {
		// JIT files know code by its address in the process.
		m.base = 0
		m.isJIT = true
		m.lib = l.builder.Lib(l.jitLib(pid))
		return m
	}
	m.offset = request.offset
	lib := l.describe(request, request.path)
	if m.end <= math.MaxUint32 {
		lib.Arch = "" // A 64-bit machine also runs 32-bit programs.
	}
	lib.Mappings = []model.Mapping{{PID: strconv.Itoa(int(pid)), Start: m.start, End: m.end, Offset: m.offset}}
	m.lib = l.builder.Lib(lib)
	if l.binaries[m.lib] == nil {
		l.binaries[m.lib] = &unwind.Library{}
	}
	m.binary = l.binaries[m.lib]
	m.binary.Lib = l.builder.Profile().Libs[m.lib]
	return m
}

// jitLib stands for the code that a process generated. It is named after the file that describes that code.
func (l *libraries) jitLib(pid int32) model.Lib {
	file, hasDump := l.jitDumps[pid]
	if !hasDump {
		file = fmt.Sprintf("/tmp/perf-%d.map", pid)
	}
	return model.Lib{Name: path.Base(file), DebugName: path.Base(file), Path: file}
}

// kernelMapping makes addresses relative, so that it does not matter where the kernel or a module was loaded.
func (l *libraries) kernelMapping(request *mapRequest) *mapping {
	m := request.blankMapping()
	symbol, isKernel := strings.CutPrefix(request.path, kernelName)
	lib := l.describe(request, request.path)
	if isKernel {
		lib = l.describe(request, kernelName)
		if symbol != "_text" {
			lib.Name += symbol
		}
		// The offset is the symbol's address. It is 0 if the kernel hid that from the user who recorded.
		m.base = request.offset
		m.start = max(m.start, m.base)
		if m.base == 0 {
			return &mapping{}
		}
	}
	lib.Mappings = []model.Mapping{{PID: strconv.Itoa(kernelPID), Start: m.start, End: m.end}}
	m.lib = l.builder.Lib(lib)
	return m
}

func (l *libraries) describe(request *mapRequest, recordedPath string) model.Lib {
	id := request.buildID
	if len(id) == 0 {
		id = l.buildIDs[recordedPath]
	}
	file := strings.TrimSuffix(recordedPath, " (deleted)")
	name := path.Base(file)
	lib := model.Lib{Name: name, DebugName: name, Path: file, Arch: l.arch}
	if slices.ContainsFunc(id, func(b byte) bool { return b != 0 }) {
		lib.ID = breakpadID(id)
		lib.CodeID = hex.EncodeToString(id)
	}
	return lib
}

// breakpadID reads the first 16 bytes of a build ID as a little-endian GUID, and adds the age 0.
func breakpadID(buildID []byte) string {
	var guid [16]byte
	copy(guid[:], buildID)
	slices.Reverse(guid[0:4])
	slices.Reverse(guid[4:6])
	slices.Reverse(guid[6:8])
	return fmt.Sprintf("%X0", guid[:])
}
