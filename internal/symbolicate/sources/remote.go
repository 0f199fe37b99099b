package sources

import (
	"crypto"
	"encoding/hex"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// maxPath is the longest path or URL that is looked at.
const maxPath = 4096

// These are the ways in which Mozilla's symbol files, samply and Rust's compiler name a file in a repository.
var (
	repositoryPath = regexp.MustCompile(`^(hg|git):([A-Za-z0-9.-]+)/([^:]+):([^:]+):(\w[\w.+-]*)$`)
	bucketPath     = regexp.MustCompile(`^s3:([a-z0-9][a-z0-9.-]*):([0-9a-f]+)/([^:]+):$`)
	rustPath       = regexp.MustCompile(`^/rustc/([0-9a-f]{40})[/\\](.+)$`)
)

const rustRepository = "rust-lang/rust"

var knownHosts = []string{
	"hg.mozilla.org", "hg-edge.mozilla.org", "gecko-generated-sources.s3.amazonaws.com",
	"github.com", "raw.githubusercontent.com", "gitlab.com",
}

// IsKnown reports whether a URL leads to one of the well-known hosts of source code, over HTTPS.
func IsKnown(address *url.URL) bool {
	host := strings.ToLower(address.Host)
	return address.Scheme == "https" && (slices.Contains(knownHosts, host) || isGitiles(host))
}

func isGitiles(host string) bool { return strings.HasSuffix(host, ".googlesource.com") }

// IsBase64 reports whether a URL gives its file in Base64. Gitiles, which serves Chromium, has no plainer form.
func IsBase64(address *url.URL) bool {
	return address.RawQuery == "format=TEXT" && strings.Contains(address.Path, "/+/")
}

// URLOf returns where the recorded path, or else the source index, says that a file can be downloaded.
// It returns nil if neither does.
func URLOf(recorded string, record Record) *url.URL {
	if address := urlOfPath(recorded); address != nil {
		return address
	}
	if len(record.URL) > maxPath {
		return nil
	}
	address, err := url.Parse(strings.ReplaceAll(record.URL, `\`, "/"))
	if err != nil || address.Host == "" || address.User != nil {
		return nil
	}
	if address.Scheme != "https" && address.Scheme != "http" {
		return nil
	}
	return address
}

func urlOfPath(recorded string) *url.URL {
	if len(recorded) > maxPath {
		return nil
	}
	if parts := bucketPath.FindStringSubmatch(recorded); parts != nil {
		return secureURL(parts[1]+".s3.amazonaws.com", parts[2], parts[3])
	}
	file, ok := parseRepositoryFile(recorded)
	switch {
	case !ok:
		return nil
	case file.system == "hg":
		return secureURL(file.host, file.repository, "raw-file", file.revision, file.path)
	case file.host == "github.com":
		return secureURL("raw.githubusercontent.com", file.repository, file.revision, file.path)
	case isGitiles(file.host):
		address := secureURL(file.host, file.repository, "+", file.revision, file.path)
		if address != nil {
			address.RawQuery = "format=TEXT"
		}
		return address
	}
	// GitLab, Gitea and Bitbucket all answer to this form.
	return secureURL(file.host, file.repository, "raw", file.revision, file.path)
}

// repositoryFile is one revision of a file under version control.
type repositoryFile struct {
	system, host, repository, path, revision string
}

func parseRepositoryFile(recorded string) (file repositoryFile, ok bool) {
	if parts := rustPath.FindStringSubmatch(recorded); parts != nil {
		return repositoryFile{"git", "github.com", rustRepository, parts[2], parts[1]}, true
	}
	parts := repositoryPath.FindStringSubmatch(recorded)
	if parts == nil {
		return repositoryFile{}, false
	}
	file = repositoryFile{parts[1], strings.ToLower(parts[2]), parts[3], parts[4], parts[5]}
	file.repository = strings.TrimSuffix(file.repository, ".git")
	// Some of Firefox's builds reach Rust's library by leaving its folder and entering it again.
	file.path = strings.TrimPrefix(file.path, "../"+file.revision+"/")
	return file, true
}

// secureURL joins relative paths under a host. It returns nil if one of them leaves its folder.
func secureURL(host string, paths ...string) *url.URL {
	address := &url.URL{Scheme: "https", Host: host}
	for _, each := range paths {
		cleaned, ok := CleanPath(each)
		if !ok {
			return nil
		}
		address.Path += "/" + cleaned
	}
	return address
}

// CleanPath turns a recorded path into a relative one between slashes, without dot segments.
// It fails for one that would leave the folder that it is put under.
func CleanPath(recorded string) (cleaned string, ok bool) {
	cleaned = path.Clean(strings.TrimLeft(strings.ReplaceAll(recorded, `\`, "/"), "/"))
	leaves := cleaned == "." || cleaned == ".." || strings.HasPrefix(cleaned, "../")
	return cleaned, !leaves && len(cleaned) <= maxPath && !strings.ContainsFunc(cleaned, unicode.IsControl)
}

// ChecksumInPath returns the digest under which Mozilla stores a generated source, or no checksum.
func ChecksumInPath(recorded string) Checksum {
	parts := bucketPath.FindStringSubmatch(recorded)
	if parts == nil {
		return Checksum{}
	}
	sum, _ := hex.DecodeString(parts[2]) // An odd digit leaves a digest of the wrong size, which is no checksum.
	return NewChecksum(crypto.SHA512, sum)
}
