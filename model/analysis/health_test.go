package analysis

import (
	"fmt"
	"testing"

	"tokay/model"
)

func TestHealth(t *testing.T) {
	p := sketch(
		"(root);0x7ffc;firefox!_start;xul!f",
		"(root);libc!__GI___clone3;xul!f",
		"(root);firefox!?;xul!f", // the file says that this is the entry point
		"(root);xul!f;xul!g",
		"(root);xul!?",
		"(root);driver!?;xul!f", // no file
		"(root);script",
	)
	a := New(p, nil)
	health := must(a.Health(t.Context(), Query{}, func(lib model.LibID, _ int32) Entry {
		return map[string]Entry{"firefox": IsEntry, "xul": NotEntry}[p.Libs[lib].Name]
	}))
	expect(t, "counts", fmt.Sprint(health.StackCounts, health.Threads), "{3 2 1} [{3 2 1}]")
	expect(t, "share", fmt.Sprint(health.Share()), "0.6 true")
	worst, next := health.Libs[0], health.Libs[1]
	expect(t, "libraries", []string{p.Libs[worst.Lib].Name, p.Libs[next.Lib].Name}, "[xul driver]")
	expect(t, "broken stacks", folded(viewOf(p, Query{EndsAt: worst.BrokenAt})), "(root);0x12 1, (root);f;g 1")
	expect(t, "unknown stacks", folded(viewOf(p, Query{EndsAt: next.UnknownAt})), "(root);0x10;f 1")
	expect(t, "by names alone", must(a.Health(t.Context(), Query{}, nil)).StackCounts, "{2 1 3}")
	expect(t, "without native frames", fmt.Sprint(must(a.Health(t.Context(), Query{Range: Range{6, 7}}, nil)).Share()), "0 false")
}

func countsOf(t *testing.T, p *model.Profile) StackCounts {
	return must(New(p, nil).Health(t.Context(), Query{}, nil)).StackCounts
}

func TestOtherRuntimesThreadRoots(t *testing.T) {
	for _, root := range []string{
		"runtime.goexit", "runtime.goexit.abi0", "runtime.mstart.abi0", "__libc_start_call_main",
		"__libc_start_main@@GLIBC_2.34", "libc_start_main_stage2", "__clone", "ret_from_fork_asm",
		"std::sys::pal::unix::thread::Thread::new::thread_start", "thread_native_entry(Thread*)",
		"void java.lang.Thread.run()", "CorUnix::CPalThread::ThreadEntry(void*)", "node::Start(int, char**)",
		"Py_BytesMain", "thread_start_func_1", "__scrt_common_main_seh", "_pthread_wqthread", "__start_thread(int)",
	} {
		expect(t, root, countsOf(t, sketch("lib!"+root+";lib!work")), "{1 0 0}")
	}
	for _, cut := range []string{"main.serve", "runtime.mallocgc", "qsort_r", "restart", "java.lang.Thread.running"} {
		expect(t, cut, countsOf(t, sketch("lib!"+cut+";lib!work")), "{0 1 0}")
	}
}

func TestStacksThatNoUnwinderMadeAreNotJudged(t *testing.T) {
	leaves := sketch("(root);Reflow;xul!f", "(root);xul!g")
	expect(t, "leaves without stack walking", countsOf(t, leaves), "{0 0 0}")
	leaves.Meta.StackWalk = true
	expect(t, "leaves of an unwinder that failed", countsOf(t, leaves), "{0 2 0}")

	java := sketch("java/lang/Thread.run;App.zip;libzip!deflate;libzip!fill", "libzip!deflate;libzip!fill")
	expect(t, "native calls from Java", countsOf(t, java), "{0 1 0}")

	// named puts every function in a library that is only a name.
	named := func(stacks ...string) *model.Profile {
		p := sketch(stacks...)
		p.Meta.StackWalk = true
		p.Libs = []model.Lib{{Name: "lib", Path: "lib", HasNamedFuncs: true}}
		for i := range p.Funcs {
			p.Funcs[i].Kind = model.Native
			p.Funcs[i].Lib = 0
		}
		return p
	}
	expect(t, "an interpreter", countsOf(t, named("_find_and_load;start")), "{0 0 0}")
	expect(t, "names without addresses", countsOf(t, named("start_thread;f", "g;f")), "{1 1 0}")
}

func TestFalseCallerOfGlibcsStartIsPassedOver(t *testing.T) {
	expect(t, "frame pointers", countsOf(t, sketch("lib!junk;lib!__libc_start_call_main;lib!main", "lib!junk;lib!main")), "{1 1 0}")
}
