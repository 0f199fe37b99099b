package sources

import (
	"bytes"
	"crypto"
	// These make the hashes available to crypto.Hash.
	_ "crypto/md5"
	_ "crypto/sha1"
	_ "crypto/sha256"
	_ "crypto/sha512"
	"strings"
)

// Checksum is a digest of a source as it was compiled. The zero value means that none is recorded.
type Checksum struct {
	hash crypto.Hash
	sum  string
}

// NewChecksum copies a digest. One of the wrong size, or of zeros alone, gives no checksum.
func NewChecksum(hash crypto.Hash, sum []byte) Checksum {
	if !hash.Available() || len(sum) != hash.Size() || strings.Trim(string(sum), "\x00") == "" {
		return Checksum{}
	}
	return Checksum{hash, string(sum)}
}

// IsKnown reports whether a checksum is recorded.
func (c Checksum) IsKnown() bool { return c.hash != 0 }

// Name returns the kind of digest, such as "MD5".
func (c Checksum) Name() string { return c.hash.String() }

// Contradicts reports whether content is known not to be what was compiled. Line ends and a byte order mark
// do not count, since version control changes them and no line moves.
func (c Checksum) Contradicts(content []byte) bool {
	if !c.IsKnown() || c.matches(nil, content) {
		return false
	}
	byteOrderMark := []byte("\ufeff")
	unix := bytes.ReplaceAll(bytes.TrimPrefix(content, byteOrderMark), []byte("\r\n"), []byte("\n"))
	windows := bytes.ReplaceAll(unix, []byte("\n"), []byte("\r\n"))
	for _, text := range [][]byte{unix, windows} {
		if c.matches(nil, text) || c.matches(byteOrderMark, text) {
			return false
		}
	}
	return true
}

func (c Checksum) matches(start, rest []byte) bool {
	digest := c.hash.New()
	digest.Write(start)
	digest.Write(rest)
	return string(digest.Sum(nil)) == c.sum
}
