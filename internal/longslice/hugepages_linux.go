package longslice

import "golang.org/x/sys/unix"

// PreferHugePages asks for huge pages for memory that has not been used yet. It must begin at a page, as mappings
// and all of Go's large allocations do.
func PreferHugePages(memory []byte) {
	_ = unix.Madvise(memory, unix.MADV_HUGEPAGE) // Without them the program is only slower.
}
