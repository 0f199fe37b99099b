//go:build !windows

package record

// registeredPrograms is empty, because only Windows keeps a register of programs.
func registeredPrograms() []string { return nil }
