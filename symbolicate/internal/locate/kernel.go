package locate

// This file finds the code that Linux supplies: the kernel, its modules, and the vDSO, which is a
// small library that the kernel maps into every process.

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tokay/symbolicate/internal/kallsyms"
	"tokay/symbolicate/internal/object"
)

var (
	kernelName = regexp.MustCompile(`^(\[kernel\.kallsyms\].*|vmlinux([-.].*)?)$`)
	vdsoName   = regexp.MustCompile(`^(\[vdso(x?32)?\]|linux-(vdso(32|64)?|gate)\.so\.1)$`)
	// perf names a module by its file or, if it found none, in brackets.
	moduleName = regexp.MustCompile(`^([\w-]+)\.ko(?:\.\w+)?$|^\[([\w-]+)\]$`)
	// These names in brackets stand for memory, or for code that is no module's.
	notModules = []string{"anon", "heap", "stack", "unknown", "uprobes", "vectors", "vsyscall", "sigpage", "bpf"}
)

// Where distributions install the kernel and the vDSO with their symbols.
var (
	vmlinuxPatterns = []string{
		"/usr/lib/debug/boot/vmlinux-*", "/usr/lib/debug/lib/modules/*/vmlinux", "/boot/vmlinux-*",
		"/lib/modules/*/build/vmlinux",
	}
	vdsoPatterns = []string{"/usr/lib/debug/lib/modules/*/vdso/*.so*", "/lib/modules/*/vdso/*.so"}
)

// IsKernel reports whether the module is Linux itself.
func (m Module) IsKernel() bool { return kernelName.MatchString(m.Name) }

// KernelOrigin returns the symbol from which the kernel's addresses count, which perf puts after its name,
// as in "[kernel.kallsyms]_stext". It is "" if they count from the kernel's start, and for any other module.
func (m Module) KernelOrigin() string {
	symbol, isKernel := strings.CutPrefix(m.Name, kallsyms.KernelName)
	if !isKernel || symbol == "_text" {
		return ""
	}
	return symbol
}

// IsVDSO reports whether the module is Linux's vDSO.
func (m Module) IsVDSO() bool { return vdsoName.MatchString(m.Name) }

// KernelModule returns the module's name in a list of kernel symbols, such as "[ext4]", or "" if
// it is no kernel module.
func (m Module) KernelModule() string {
	match := moduleName.FindStringSubmatch(Base(m.Name))
	if match == nil || m.IsVDSO() || slices.Contains(notModules, match[2]) {
		return ""
	}
	return "[" + strings.ReplaceAll(match[1]+match[2], "-", "_") + "]"
}

// kernelFileNames are the names of the files for code that Linux supplies, which the module's own name does not tell.
func (m Module) kernelFileNames() []string {
	switch {
	case m.IsKernel():
		return []string{kallsyms.KernelName, "kallsyms", "vmlinux"}
	case m.IsVDSO():
		return []string{"vdso", "vdso.so", "vdso32.so", "vdso64.so"}
	case m.KernelModule() != "":
		return []string{m.KernelModule()}
	}
	return nil
}

// InSymbolLists returns a kernel module's place in each list of kernel symbols that has been indexed.
func (p *Places) InSymbolLists(ctx context.Context, m Module) []string {
	module := m.KernelModule()
	if module == "" {
		return nil
	}
	lists := p.named(kallsyms.KernelName)
	for _, index := range p.Indexes {
		lists = append(lists, index.FindPacked(ctx, Module{Name: kallsyms.KernelName})...)
	}
	var paths []string
	for _, list := range lists {
		paths = append(paths, Member(list, module))
	}
	return paths[:min(len(paths), maxNamesakes)]
}

// installedKernelFiles lists the files of the installed kernels that may be a module's.
func (e *Environment) installedKernelFiles(m Module) []string {
	var patterns []string
	switch {
	case !e.isThisMachine || !m.HasID():
	case m.IsKernel():
		patterns = vmlinuxPatterns
	case m.IsVDSO():
		patterns = vdsoPatterns
	}
	var paths []string
	for _, pattern := range patterns {
		matches, _ := filepath.Glob(pattern) // It fails only for a malformed pattern.
		paths = append(paths, matches...)
	}
	return paths
}

// InPerfCache lists what perf saved of a module when it made a recording. Each build ID leads to a
// folder, or in old versions to the file itself.
func (e *Environment) InPerfCache(m Module) []string {
	if e.perfCache == "" || m.Windows() {
		return nil
	}
	var paths []string
	for _, entry := range m.inBuildIDTree(e.perfCache) {
		paths = append(paths, entry)
		paths = append(paths, FilesIn(entry, "")...)
	}
	return paths
}

// withKernelID gives a list of kernel symbols the build ID that its place vouches for, since the
// list itself holds none.
func withKernelID(info object.Info, path string) object.Info {
	file, module := splitShared(path)
	var buildID string
	switch {
	case file == runningKernel:
		buildID = runningBuildID(module)
	case module == "":
		buildID = idInPerfCachePath(Real(path))
	}
	ids := infoOfBuildID(buildID)
	info.ID = ids.ID
	info.CodeID = ids.CodeID
	return info
}

// idInPerfCachePath returns the ID in ".../[kernel.kallsyms]/ID/kallsyms" or ".../[kernel.kallsyms]/ID", or "".
func idInPerfCachePath(path string) string {
	if filepath.Base(path) == "kallsyms" {
		path = filepath.Dir(path)
	}
	id := filepath.Base(path)
	if filepath.Base(filepath.Dir(path)) != kallsyms.KernelName || !IsID(id) {
		return ""
	}
	return id
}
