//go:build !linux

package dwarf

func preferHugePages([]byte) {}
