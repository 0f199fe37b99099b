package main

import (
	"os"

	"golang.org/x/sys/windows"
)

// A release build is marked as a windowed program, so that a double-click opens no console.
// Started from a terminal, it has to join that one before it can print.
func init() {
	const parentProcess = ^uint32(0) // ATTACH_PARENT_PROCESS
	streams := map[uint32]**os.File{
		windows.STD_INPUT_HANDLE:  &os.Stdin,
		windows.STD_OUTPUT_HANDLE: &os.Stdout,
		windows.STD_ERROR_HANDLE:  &os.Stderr,
	}
	for id, stream := range streams {
		if _, err := (*stream).Stat(); err == nil {
			delete(streams, id) // redirected, or a console of its own
		}
	}
	if len(streams) == 0 {
		return
	}
	attach := windows.NewLazySystemDLL("kernel32.dll").NewProc("AttachConsole")
	if attached, _, _ := attach.Call(uintptr(parentProcess)); attached == 0 {
		return
	}
	for id, stream := range streams {
		if handle, err := windows.GetStdHandle(id); err == nil {
			*stream = os.NewFile(uintptr(handle), "console")
		}
	}
}
