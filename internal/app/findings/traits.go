package findings

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"tokay/internal/model/importing"
	"tokay/model"
	"tokay/model/analysis"
)

// traits is a set of things that a function's name or file tells about it.
type traits uint16

const (
	pageScript      traits = 1 << iota // the user's own script, or a package that it uses
	browserScript                      // a script of Firefox itself
	extensionScript                    // a script of an add-on
	takesLock                          // it acquires a mutex, and waits if another thread has it
	awaitsWork                         // it sleeps until there is something to do
	sendsXHR                           // XMLHttpRequest.send
	sendsFetch                         // fetch
	showsDialog                        // it waits for the user's answer
	inProfiler                         // it belongs to Firefox's profiler
	collectsGarbage                    // V8's collector
	usesFile                           // if it blocks, it does so for a file, and not for a pipe or a socket
	awaitsCPU                          // the thread was preempted, so it did not block

	anyScript = pageScript | browserScript | extensionScript
)

func (t traits) has(anyOf traits) bool { return t&anyOf != 0 }

// These words occur in the names of native functions, in the C libraries and kernels of Linux, Android, macOS and
// Windows, and in the libraries of C++, Rust, Go and Firefox.
var (
	lockWords = []string{
		"pthread_mutex_lock", "pthread_mutex_timedlock", "pthread_mutex_clocklock", "lll_lock_wait", "lll_mutex_lock",
		"pthread_rwlock_rdlock", "pthread_rwlock_wrlock", "MutexLockWithTimeout", "mutex_firstfit_lock",
		"psynch_mutexwait", "psynch_rw_rdlock", "psynch_rw_wrlock", "os_unfair_lock_lock",
		"RtlAcquireSRWLock", "RtlEnterCriticalSection", "RtlpWaitOnCriticalSection",
		"mutex::lock", "Mutex::lock", "Mutex::Lock", "MutexImpl::lock", "Mutex<T>::lock", "RawRwLock::lock_",
		"RwLock::read_contended", "RwLock::write_contended", "Mutex).Lock", "Mutex).RLock", "Mutex).lockSlow",
	}
	awaitWords = []string{
		"pthread_cond_", "pthread_join", "pthread_clockjoin", "pthread_barrier_wait", "sem_wait", "psynch_cvwait",
		"SleepConditionVariable", "condition_variable", "ConditionVariableImpl::wait", "Condvar::wait",
		"thread::park", "Parker::park", "Receiver<T>::recv", "Channel<T>::recv", "Cond).Wait", "runtime.chanrecv",
		"epoll_wait", "__poll", "__libc_accept", "accept4", "kevent",
	}
	profilerWords = []string{"profiler_", "baseprofiler::", "PSAutoLock", "ProfileChunkedBuffer"}
)

// fileFunction matches the functions of the C library that take only files, and those in which Linux waits for one.
var fileFunction = regexp.MustCompile(`^_*(GI_+)?(libc_)?(` + strings.Join([]string{
	`fsync|fdatasync|syncfs|sync_file_range|msync|pread(64)?|pwrite(64)?`,
	`io_schedule(_timeout)?|vfs_fsync(_range)?|\w+_sync_file|\w+_file_fsync|ksys_sync|sync_filesystem`,
	`filemap_(read|fault)|iomap_dio_rw|balance_dirty_pages|jbd2_log_wait_commit|(ext4|xfs|nfs|fuse)_file_\w+`,
}, "|") + `)$`)

// blockingWords occur, in lower case, in the names of calls that block, in any language. They also occur
// in other names, so they count only for a stack's last function, and only if nothing was measured.
var blockingWords = []string{
	"sleep", "wait", "poll", "select", "recv", "accept", "join", "park", "futex", "mach_msg", "getmessage",
}

// labelTraits holds the labels that Firefox puts on the stack for calls of the DOM, V8 for its collector,
// and the reader of perf.data for a thread that was preempted.
var labelTraits = map[string]traits{
	importing.PreemptedLabel:  awaitsCPU,
	"(garbage collector)":     collectsGarbage,
	"XMLHttpRequest.send":     sendsXHR,
	"Window.fetch":            sendsFetch,
	"WorkerGlobalScope.fetch": sendsFetch,
	"Window.alert":            showsDialog,
	"Window.confirm":          showsDialog,
	"Window.prompt":           showsDialog,
	"Window.print":            showsDialog,
}

func traitsOf(fn *analysis.Function, own bool) traits {
	switch {
	case fn.Kind == model.Script:
		return scriptTraits(fn, own)
	case fn.Kind == model.Label && !own:
		return labelTraits[fn.Name]
	case fn.Unnamed():
		return 0
	}
	// Parameters are left out, since a function that takes a condition variable need not wait on it.
	name := fn.ShortName()
	switch {
	case containsAny(name, awaitWords):
		return awaitsWork
	case containsAny(name, lockWords):
		return takesLock
	case fileFunction.MatchString(name):
		return usesFile
	case !own && containsAny(name, profilerWords):
		return inProfiler
	}
	return 0
}

func scriptTraits(fn *analysis.Function, own bool) traits {
	url := cmp.Or(fn.Script, fn.File)
	switch {
	case own || isWebURL(url):
		return pageScript
	case strings.HasPrefix(url, "moz-extension:"):
		return extensionScript
	case url == "" || url == "self-hosted":
		return 0 // Built-in functions such as forEach work for whoever calls them.
	}
	return browserScript
}

func containsAny(text string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

// rank says how likely a function is to be the one that the user can change.
type rank uint8

const (
	blameless rank = iota
	// The next two count only on the browser's own threads, whose user works on Firefox or on an add-on.
	engineCode
	privilegedScript
	ownCode
)

// plumbingNames start the names of the parts of Firefox that only carry out what their callers ask.
var plumbingNames = []string{
	"std::", "core::", "alloc::", "__", "operator ", "mozilla::detail::", "mozilla::ipc::", "mozilla::Monitor",
	"mozilla::OffTheBooks", "mozilla::IOInterpose", "mozilla::Vector", "mozilla::Maybe", "nsTArray", "RefPtr<",
}

func rankOf(fn *analysis.Function, t traits, own bool) rank {
	isPlumbing := func(start string) bool { return strings.HasPrefix(fn.Name, start) }
	switch {
	case t.has(takesLock | awaitsWork | inProfiler | usesFile):
		return blameless
	case own:
		return ownCode
	case t.has(browserScript | extensionScript):
		return privilegedScript
	case fn.Kind == model.Native && isEngineLibrary(fn.Library) && !slices.ContainsFunc(plumbingNames, isPlumbing):
		return engineCode
	}
	return blameless
}

func isEngineLibrary(name string) bool {
	return name == "libxul.so" || name == "XUL" || strings.EqualFold(name, "xul.dll")
}
