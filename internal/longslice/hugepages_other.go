//go:build !linux

package longslice

// PreferHugePages does nothing, because other systems need a privilege for huge pages, or choose them by themselves.
func PreferHugePages([]byte) {}
