package locate

// This file reads what the running Linux kernel says of itself. On other systems its paths do not exist.

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"tokay/symbolicate/internal/elf"
	"tokay/symbolicate/internal/object"
)

const (
	runningKernel = "/proc/kallsyms"
	// runningVDSO is no real path. It stands for the copy that the kernel has mapped into this process.
	runningVDSO = "/proc/self/[vdso]"
)

var (
	errNoVDSO    = errors.New("this process has no vDSO")
	errNoBuildID = errors.New("the profile records no build ID to show that this machine runs the same build")
)

// runningFiles holds the readers of the files that cannot be mapped, since the kernel makes them up
// as they are read.
var runningFiles = map[string]func() ([]byte, error){
	runningKernel: func() ([]byte, error) { return os.ReadFile(runningKernel) },
	runningVDSO:   ownVDSO,
}

var ownVDSO = sync.OnceValues(readOwnVDSO)

func readOwnVDSO() ([]byte, error) {
	start, end, err := findOwnVDSO()
	if err != nil {
		return nil, err
	}
	memory, err := os.Open("/proc/self/mem")
	if err != nil {
		return nil, err
	}
	defer memory.Close()
	data := make([]byte, end-start)
	_, err = memory.ReadAt(data, start)
	return data, err
}

func findOwnVDSO() (start, end int64, err error) {
	maps, err := os.ReadFile("/proc/self/maps")
	if err != nil {
		return 0, 0, err
	}
	for line := range bytes.Lines(maps) {
		if bytes.HasSuffix(line, []byte(" [vdso]\n")) {
			_, err = fmt.Sscanf(string(line), "%x-%x", &start, &end)
			return start, end, err
		}
	}
	return 0, 0, errNoVDSO
}

// runningBuildID returns the build ID of a loaded module, or with "" that of the kernel. It is empty if
// there is none.
func runningBuildID(module string) string {
	path := "/sys/kernel/notes"
	if module != "" {
		name := strings.Trim(Base(module), "[].")
		path = filepath.Join("/sys/module", name, "notes", ".note.gnu.build-id")
	}
	notes, _ := os.ReadFile(path) // What cannot be read holds no ID.
	return hex.EncodeToString(elf.BuildIDInNotes(notes, binary.NativeEndian, 4))
}

// infoOfBuildID spells both IDs of a little-endian ELF file.
func infoOfBuildID(buildID string) object.Info {
	identifier, _ := hex.DecodeString(buildID)
	return object.Info{ID: object.DebugID(identifier, true, 0), CodeID: strings.ToLower(buildID)}
}

// runningCopy returns the path under which the running kernel offers code of the module's name, and
// that code's IDs. The path is empty if it offers none.
func runningCopy(m Module) (path string, ids object.Info) {
	module := m.KernelModule()
	switch {
	case m.IsVDSO():
		data, _ := ownVDSO() // What cannot be read holds no ID.
		_, buildID, _ := elf.Glance(data)
		path, ids = runningVDSO, infoOfBuildID(buildID)
	case m.IsKernel():
		path, ids = runningKernel, infoOfBuildID(runningBuildID(""))
	case module != "":
		path, ids = Member(runningKernel, module), infoOfBuildID(runningBuildID(module))
	}
	if ids.ID == "" {
		return "", ids
	}
	return path, ids
}

// fromRunningKernel returns the running kernel's copy of a module if that is the recorded build, and
// otherwise the reason to pass it over.
func (e *Environment) fromRunningKernel(m Module) ([]string, []Skipped) {
	if !e.isThisMachine {
		return nil, nil
	}
	path, ids := runningCopy(m)
	switch {
	case path == "":
		return nil, nil
	case m.Fits(ids):
		return []string{path}, nil
	case m.HasID():
		return nil, []Skipped{{path, fmt.Errorf("this machine runs another build, %s", ids.CodeID)}}
	}
	return nil, []Skipped{{path, errNoBuildID}}
}
