//go:build darwin && !cgo

package filedialog

func askNative(Request) (string, error) { return "", errNoNativeDialog }
