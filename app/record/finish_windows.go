package record

import (
	"context"
	"errors"
	"os"
	"sync"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// windowWait is how long a Firefox that is still starting gets to show a window.
const windowWait = 20 * time.Second

var errNoWindow = errors.New("it has no window to close, which is the only way to ask for its profile on Windows; " +
	"record without --headless")

var postMessage = windows.NewLazySystemDLL("user32.dll").NewProc("PostMessageW")

// apartFromTerminal puts Firefox in a process group of its own, so that Ctrl+C reaches only us.
func apartFromTerminal() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// askForProfile closes Firefox's windows, so that it quits and writes its profile on the way out.
// They belong to a child of the process that we started, which is only a launcher.
func askForProfile(ctx context.Context, firefox *os.Process) error {
	deadline := time.Now().Add(windowWait)
	for ctx.Err() == nil && time.Now().Before(deadline) {
		family, err := processFamily(uint32(firefox.Pid))
		if err != nil || closeWindowsOf(family) {
			return err
		}
		time.Sleep(pollTime)
	}
	return errNoWindow
}

// processFamily returns the IDs of a process and of its children.
func processFamily(id uint32) (map[uint32]bool, error) {
	snapshot, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPPROCESS, 0)
	if err != nil {
		return nil, err
	}
	defer windows.CloseHandle(snapshot)
	family := map[uint32]bool{}
	process := windows.ProcessEntry32{Size: uint32(unsafe.Sizeof(windows.ProcessEntry32{}))}
	for err = windows.Process32First(snapshot, &process); err == nil; err = windows.Process32Next(snapshot, &process) {
		// Windows reuses IDs, so an older program may name this one as its parent too.
		isChild := process.ParentProcessID == id && startTime(process.ProcessID) >= startTime(id)
		if isChild || process.ProcessID == id {
			family[process.ProcessID] = true
		}
	}
	if !family[id] {
		return nil, os.ErrProcessDone
	}
	return family, nil
}

// startTime is 0 for a process that we may not look at.
func startTime(id uint32) int64 {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, id)
	if err != nil {
		return 0
	}
	defer windows.CloseHandle(process)
	var start, unused windows.Filetime
	err = windows.GetProcessTimes(process, &start, &unused, &unused, &unused)
	if err != nil {
		return 0
	}
	return start.Nanoseconds()
}

// closeWindowsOf does as a click on the close button of each window. It reports whether there was any.
func closeWindowsOf(processes map[uint32]bool) (found bool) {
	const closeMessage = 0x0010 // WM_CLOSE
	var all []windows.HWND
	_ = windows.EnumWindows(appendWindow(), unsafe.Pointer(&all)) // After a failure, the caller looks again.
	for _, window := range all {
		var owner uint32
		_, err := windows.GetWindowThreadProcessId(window, &owner)
		if err == nil && processes[owner] && windows.IsWindowVisible(window) {
			_, _, _ = postMessage.Call(uintptr(window), closeMessage, 0, 0)
			found = true
		}
	}
	return found
}

// appendWindow returns the callback for EnumWindows. It is made once, because callbacks are never freed.
var appendWindow = sync.OnceValue(func() uintptr {
	return windows.NewCallback(func(window windows.HWND, all *[]windows.HWND) uintptr {
		const goOn = 1
		*all = append(*all, window)
		return goOn
	})
})

func askToQuit(firefox *os.Process) error { return firefox.Kill() }

func explainExit(err error) error { return err }
