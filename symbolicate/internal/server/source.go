package server

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tokay/internal/symbolicate/sources"
	"tokay/symbolicate/internal/locate"
	"tokay/symbolicate/internal/packing"
)

var errWebPage = errors.New("the server sent a web page instead, which may be asking for a login")

// sourceFile is a sources.Download.
type sourceFile struct {
	url *url.URL
	// server is nil if the URL comes from a profile or a symbol file.
	server   *Server
	cache    Cache
	checksum sources.Checksum
}

// SourceDownloads lists where a source file can be asked for: at the URL that its path or record gives, and
// then on each server that may be a debuginfod. It opens no connection.
func SourceDownloads(servers []Server, cache Cache, recorded string, record sources.Record) []sources.Download {
	var downloads []sources.Download
	if address := sources.URLOf(recorded, record); address != nil {
		downloads = append(downloads, &sourceFile{url: address, cache: cache, checksum: record.Checksum})
	}
	// debuginfod knows a source only by its absolute path.
	path, ok := sources.CleanPath(recorded)
	if !ok || !strings.HasPrefix(recorded, "/") || !locate.IsID(record.BuildID) {
		return downloads
	}
	for _, server := range servers {
		if server.layouts&locate.Debuginfod != 0 {
			address := server.urlOf("buildid/" + record.BuildID + "/source/" + path)
			downloads = append(downloads, &sourceFile{address, &server, cache, record.Checksum})
		}
	}
	return downloads
}

func (s *sourceFile) URL() string { return s.url.Redacted() }

func (s *sourceFile) Host() string { return s.url.Host }

func (s *sourceFile) IsUsersOwn() bool { return s.server != nil }

func (s *sourceFile) IsWellKnown() bool { return sources.IsKnown(s.url) }

// cachePath gives each URL a folder of its own, so that no server can supply another's file, and so that the
// cache trims and clears sources as it does symbols. It is "" if there is no cache.
func (s *sourceFile) cachePath() string {
	folder, ok := s.cache.folder(fmt.Sprintf("%x", sha256.Sum256([]byte(s.URL()))))
	if !ok {
		return ""
	}
	return filepath.Join(folder, "source")
}

func (s *sourceFile) Cached() []byte {
	path := s.cachePath()
	content, _ := sources.ReadFile(path) // What cannot be read can be downloaded again.
	if content == nil || s.checksum.Contradicts(content) {
		return nil
	}
	now := time.Now()
	_ = os.Chtimes(filepath.Dir(path), now, now) // A read-only folder needs no mark.
	return content
}

func (s *sourceFile) Fetch(ctx context.Context, allowedHosts []string) ([]byte, error) {
	client := NewClient(UsualPatience)
	defer client.Close()
	r := request{url: s.url, terms: terms{Patience: client.patience}}
	if s.server != nil {
		r.terms = client.termsFor(*s.server, locate.Debuginfod)
	} else {
		r.terms.checkRedirect = func(next *http.Request, earlier []*http.Request) error {
			return s.checkRedirect(next.URL, len(earlier), allowedHosts)
		}
	}

	var content []byte
	endIsKnown := false
	err := client.do(ctx, r, func(answer reply) (err error) {
		endIsKnown = !answer.endsWithConnection
		content, err = s.receive(answer, r.terms)
		return err
	})
	if err != nil {
		return nil, err
	}
	isWhole := endIsKnown || s.checksum.IsKnown()
	if isWhole && !s.checksum.Contradicts(content) {
		_ = s.keep(content) // The file can be shown even if the cache has no room for it.
	}
	return content, nil
}

func (s *sourceFile) checkRedirect(next *url.URL, count int, allowedHosts []string) error {
	const maxRedirects = 10
	switch {
	case count > maxRedirects:
		return contentError{errors.New("the server redirects too often")}
	case s.url.Scheme == "https" && next.Scheme != "https":
		return contentError{errors.New("the server redirects from HTTPS to an address without encryption")}
	case next.Host == s.url.Host, sources.IsKnown(next), slices.Contains(allowedHosts, next.Host):
		return nil
	}
	return contentError{&sources.RedirectError{Host: next.Host}}
}

func (s *sourceFile) receive(answer reply, t terms) ([]byte, error) {
	limit := int64(sources.MaxSize)
	tooLarge := fmt.Errorf("it is %w", sources.ErrTooLarge)
	if t.maxSize > 0 && t.maxSize < limit {
		limit = t.maxSize
		tooLarge = t.tooLarge()
	}
	if answer.size > limit {
		return nil, tooLarge
	}
	unpacked, err := packing.Unpack(answer, nil)
	if err != nil {
		return nil, fmt.Errorf("the reply could not be unpacked (%w)", err)
	}
	content, err := io.ReadAll(io.LimitReader(unpacked, limit+1))
	switch {
	case err != nil:
		return nil, err
	case int64(len(content)) > limit:
		return nil, tooLarge
	case len(content) == 0:
		return nil, errors.New("the reply is empty")
	case isWebPage(content):
		return nil, errWebPage
	case sources.IsBase64(s.url):
		return base64.StdEncoding.AppendDecode(nil, content)
	}
	return content, nil
}

func isWebPage(content []byte) bool {
	start := bytes.ToLower(bytes.TrimSpace(content[:min(len(content), headSize)]))
	return bytes.HasPrefix(start, []byte("<!doctype html")) || bytes.HasPrefix(start, []byte("<html"))
}

func (s *sourceFile) keep(content []byte) error {
	file, err := s.cache.createTemporary()
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = file.Write(content)
	if err != nil {
		return err
	}
	return s.cache.save(&download{File: file, size: int64(len(content))}, s.cachePath())
}
