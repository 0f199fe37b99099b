package desktop

import (
	"fmt"
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// comObject is one interface of a COM object. It begins with a pointer to the table of its methods.
type comObject struct{ methods *[setPath + 1]uintptr }

// The places of methods in their tables.
const (
	queryInterface = 0  // IUnknown
	release        = 2  // IUnknown
	save           = 6  // IPersistFile
	setPath        = 20 // IShellLinkW
)

var (
	classShellLink       = systemGUID(0x00021401)
	interfaceShellLink   = systemGUID(0x000214F9)
	interfacePersistFile = systemGUID(0x0000010B)

	coCreateInstance = windows.NewLazySystemDLL("ole32.dll").NewProc("CoCreateInstance")
)

// systemGUID returns one of the IDs that Windows reserves for itself, which differ only in their first part.
func systemGUID(first uint32) *windows.GUID {
	return &windows.GUID{Data1: first, Data4: [8]byte{0xC0, 0, 0, 0, 0, 0, 0, 0x46}}
}

// call runs a method. The directive keeps what the arguments point to in place until it returns.
//
//go:uintptrescapes
func (o *comObject) call(method int, args ...uintptr) error {
	result, _, _ := syscall.SyscallN(o.methods[method], append([]uintptr{uintptr(unsafe.Pointer(o))}, args...)...)
	return resultError(result)
}

func (o *comObject) release() { _ = o.call(release) } // The result is a count, and no error.

func resultError(result uintptr) error {
	if int32(result) < 0 {
		return syscall.Errno(uint32(result))
	}
	return nil
}

// makeShortcut asks the shell itself, which takes paths in any script, and works where PowerShell is locked down.
func makeShortcut(shortcut, program string) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	// If COM was set up on this thread before, it serves as it is.
	err := windows.CoInitializeEx(0, windows.COINIT_APARTMENTTHREADED)
	if err == nil {
		defer windows.CoUninitialize()
	}
	err = saveLink(windows.StringToUTF16Ptr(shortcut), windows.StringToUTF16Ptr(program))
	if err != nil {
		return fmt.Errorf("%s: %w", shortcut, err)
	}
	return nil
}

func saveLink(shortcut, program *uint16) error {
	var link, file *comObject
	result, _, _ := coCreateInstance.Call(uintptr(unsafe.Pointer(classShellLink)), 0, windows.CLSCTX_INPROC_SERVER,
		uintptr(unsafe.Pointer(interfaceShellLink)), uintptr(unsafe.Pointer(&link)))
	err := resultError(result)
	if err != nil {
		return err
	}
	defer link.release()
	err = link.call(setPath, uintptr(unsafe.Pointer(program)))
	if err != nil {
		return err
	}
	err = link.call(queryInterface, uintptr(unsafe.Pointer(interfacePersistFile)), uintptr(unsafe.Pointer(&file)))
	if err != nil {
		return err
	}
	defer file.release()
	return file.call(save, uintptr(unsafe.Pointer(shortcut)), 0)
}
