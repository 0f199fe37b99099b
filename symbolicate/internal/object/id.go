package object

import (
	"fmt"
	"slices"
)

// DebugID spells a Breakpad ID. The identifier is cut or zero-padded to 16 bytes. With
// swap its first three fields are reversed, as a little-endian GUID needs.
func DebugID(identifier []byte, swap bool, age uint32) string {
	var guid [16]byte
	copy(guid[:], identifier)
	if guid == [16]byte{} {
		return ""
	}
	if swap {
		slices.Reverse(guid[0:4])
		slices.Reverse(guid[4:6])
		slices.Reverse(guid[6:8])
	}
	return fmt.Sprintf("%X%X", guid[:], age)
}
