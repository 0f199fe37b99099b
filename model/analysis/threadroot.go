package analysis

import (
	"regexp"
	"slices"
	"strings"

	"tokay/model"
)

// A thread root is a function outside which a thread has only start-up code. An unwinder that follows frame
// pointers often stops at one, short of the true first frame, and no caller of interest is lost by that.

// nativeRoots are the thread roots in machine code, without their leading underscores.
var nativeRoots = []string{
	// glibc, musl and libstdc++.
	"start", "start_c", "clone", "clone2", "clone3", "start_thread", "thread_start", "start_c11", "start_context",
	"dl_start", "dl_start_user", "dlstart", "libc_start_call_main", "execute_native_thread_routine",
	// The BSDs.
	"libc_start1", "pthread__create_tramp", "rthread_start", "tfork_thread",
	// Android.
	"start_main", "libc_init", "bionic_clone", "pthread_start", "art::Thread::CreateCallback",
	// macOS.
	"start_wqthread", "pthread_wqthread", "pthread_body", "dyld_start",
	// Windows.
	"RtlUserThreadStart", "RtlUserFiberStart", "BaseThreadInitThunk", "BaseThreadStart", "BaseProcessStart",
	"BaseFiberStart", "LdrInitializeThunk", "TppWorkerThread", "scrt_common_main_seh",
	"mainCRTStartup", "wmainCRTStartup", "WinMainCRTStartup", "wWinMainCRTStartup",
	// The kernels of Linux, FreeBSD, macOS and Windows.
	"ret_from_fork", "ret_from_fork_asm", "ret_from_kernel_thread", "kthread", "start_kernel", "start_secondary",
	"secondary_startup_64", "secondary_startup_64_no_verify", "common_startup_64", "secondary_start_kernel",
	"primary_switched", "secondary_switched", "fork_trampoline", "fork_exit", "call_continuation",
	"KiStartSystemThread", "KxStartSystemThread", "PspSystemThreadStartup", "KiIdleLoop",
	// Go. The scheduler runs under mcall, on a stack of its own.
	"runtime.goexit", "runtime.main", "runtime.rt0_go", "runtime.mstart", "runtime.mcall", "runtime.clone",
	// Rust.
	"std::rt::lang_start", "std::rt::lang_start_internal",
	// The Java virtual machine.
	"thread_native_entry", "java_start", "JavaMain", "ThreadJavaMain",
	// .NET.
	"CorUnix::CPalThread::ThreadEntry", "ThreadNative::KickOffThread",
	// Node.js.
	"node::Start", "uv__thread_start", "v8::base::ThreadEntry",
	// Python.
	"Py_BytesMain", "Py_Main", "Py_RunMain", "pythread_wrapper", "t_bootstrap",
	// Ruby.
	"ruby_run_node", "thread_start_func_1", "nt_start_func", "co_start", "fiber_entry",
}

// nativeRootFamilies matches the roots whose names vary from one version to the next.
var nativeRootFamilies = regexp.MustCompile(`^libc_start_main|^<?std::sys::.*::thread_start$|^thread_start<`)

// managedRoots matches the thread roots that are written in Java, C#, Python or Ruby.
var managedRoots = regexp.MustCompile(strings.Join([]string{
	`java[./]lang[./]Thread\W+run\b`,
	`concurrent[./]ForkJoinWorkerThread\W+run\b`,
	`vm[./]Continuation\W+enter`,
	`android[./]internal[./]os[./]ZygoteInit\W+main\b`,
	`android[./]os[./]HandlerThread\W+run\b`,
	`System\.Threading\.Thread\W+StartCallback\b`,
	`^(py::)?(_run_module_as_main\b|Thread\._bootstrap\b|<module>)`,
	`^<main>`,
}, "|"))

// isEntryName reports whether a function is a thread root. It ignores the underscores, aliases and suffixes
// that C libraries, Go's assembler and perf add.
func isEntryName(name string) bool {
	return isNativeRoot(name) || managedRoots.MatchString(name)
}

func isNativeRoot(name string) bool {
	name = strings.TrimPrefix(name, "__GI_")
	name = strings.TrimLeft(name, "_")
	name, _, _ = strings.Cut(name, "@")
	name = strings.TrimSuffix(name, ".abi0")
	name = strings.TrimSuffix(name, "_[k]")
	return slices.Contains(nativeRoots, name) || nativeRootFamilies.MatchString(name)
}

// outermostLibFrames returns, for each stack, the frame at which the unwinder stopped: the outermost in a
// library. It is none for a stack that no unwinder made, since that cannot have been cut short by one.
func outermostLibFrames(p *model.Profile) []model.FrameID {
	// byRuntime marks the stacks that a runtime supplied from its own thread root on.
	const byRuntime = none - 1
	unwound := unwoundLibs(p)
	outermost := make([]model.FrameID, len(p.Stacks.Frame))
	hasNativeCallers := false
	for stack, frame := range p.Stacks.Frame {
		lib := libOfFrame(p, frame)
		isNative := lib != none && unwound[lib]
		switch parent := p.Stacks.Parent[stack]; {
		case parent != none && outermost[parent] != none:
			outermost[stack] = outermost[parent]
			hasNativeCallers = hasNativeCallers || isNative
		case isNative:
			outermost[stack] = frame
		case parent == none && managedRoots.MatchString(p.Funcs[p.Frames[frame].Func].Name):
			outermost[stack] = byRuntime
		default:
			outermost[stack] = none
		}
	}
	// Without stack walking, Firefox still records the one address at which each sample was taken.
	onlyLeaves := !p.Meta.StackWalk && !hasNativeCallers
	for stack, frame := range outermost {
		if onlyLeaves || frame == byRuntime {
			outermost[stack] = none
		}
	}
	return outermost
}

// findStackEnds returns each stack's outermost frame in a library. glibc calls main with a frame pointer that
// leads to one false caller more, so a root that seems to call glibc's start-up code is passed over.
func (a *Analyzer) findStackEnds() []model.FrameID {
	stacks := &a.profile.Stacks
	outermost := a.outermost()
	if len(a.profile.Meta.Features) > 0 { // Firefox has an unwinder of its own.
		return outermost
	}
	functions := a.functions()
	ends := slices.Clone(outermost)
	for stack, parent := range stacks.Parent {
		if parent == none || outermost[parent] == none {
			continue
		}
		ends[stack] = ends[parent]
		frame := stacks.Frame[stack]
		if stacks.Parent[parent] == none && libOfFrame(a.profile, frame) != none {
			name := functions.At(functions.appendChain(nil, frame)[0]).ShortName()
			if name == "__libc_start_call_main" {
				ends[stack] = frame
			}
		}
	}
	return ends
}

// unwoundLibs says for each library whether its frames come from an unwinder. An interpreter's profiler may
// file functions under a "library" that is only a name, such as Python's "<frozen runpy>". Such libraries
// count only if one of them holds a native thread root, which shows that an unwinder ran.
func unwoundLibs(p *model.Profile) []bool {
	unwound := make([]bool, len(p.Libs))
	for id := range p.Libs {
		lib := &p.Libs[id]
		unwound[id] = lib.ID != "" || lib.CodeID != "" || len(lib.Addresses) > 0 || len(lib.Mappings) > 0
	}
	for i := range p.Funcs {
		fn := &p.Funcs[i]
		isCommonWord := fn.Name == "start" || fn.Name == "clone"
		if fn.Lib != none && !unwound[fn.Lib] && !isCommonWord && isNativeRoot(fn.Name) {
			return slices.Repeat([]bool{true}, len(p.Libs))
		}
	}
	return unwound
}
