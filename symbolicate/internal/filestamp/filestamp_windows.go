package filestamp

import (
	"os"

	"golang.org/x/sys/windows"
)

// identityOf holds what a copy that keeps the size and the time of modification cannot keep.
func identityOf(file *os.File) (any, error) {
	var info windows.ByHandleFileInformation
	err := windows.GetFileInformationByHandle(windows.Handle(file.Fd()), &info)
	return []any{info.FileIndexHigh, info.FileIndexLow, info.CreationTime.Nanoseconds()}, err
}
