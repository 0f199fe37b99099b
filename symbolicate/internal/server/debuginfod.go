package server

// This file reads the variables that debuginfod-client-config(7) defines for requests.

import (
	"fmt"
	"math"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"tokay/symbolicate/internal/locate"
)

const (
	// debuginfodSilence is the default of DEBUGINFOD_TIMEOUT. A server may have to extract the
	// file from a large package first.
	debuginfodSilence = 90 * time.Second
	// debuginfodStartBytes must arrive within the timeout for a download to count as begun.
	debuginfodStartBytes = 100 << 10
)

var (
	leadingNumber = regexp.MustCompile(`^[-+]?\d+`)
	headerLine    = regexp.MustCompile("^([\\w!#$%&'*+.^`|~-]+)\\s*:\\s*([^\\x00-\\x1f\\x7f]+)$")
)

// debuginfodSettings are the servers of DEBUGINFOD_URLS and the headers that are meant for them.
type debuginfodSettings struct {
	servers    []Server
	headers    http.Header
	headersErr error
}

func readDebuginfodSettings() debuginfodSettings {
	settings := debuginfodSettings{servers: parseAll(locate.ReadEnvironment().DebuginfodURLs, locate.Debuginfod)}
	settings.headers, settings.headersErr = readHeaders(os.Getenv("DEBUGINFOD_HEADERS_FILE"))
	return settings
}

// adapt returns the terms of a request in debuginfod's layout. The limits hold for any server.
// The headers may be secret, so they are only for a server that DEBUGINFOD_URLS lists.
func (s debuginfodSettings) adapt(t terms, server Server) terms {
	if slices.ContainsFunc(s.servers, server.hasURLOf) {
		t.Silence = debuginfodSilence
		t.startBytes = debuginfodStartBytes
		t.headers = s.headers
		t.headersErr = s.headersErr
	}
	if seconds, ok := numberVariable("DEBUGINFOD_TIMEOUT"); ok {
		t.Silence = duration(seconds)
		t.startBytes = debuginfodStartBytes
	}
	if seconds, ok := numberVariable("DEBUGINFOD_MAXTIME"); ok {
		t.maxTime = duration(seconds)
	}
	if size, ok := numberVariable("DEBUGINFOD_MAXSIZE"); ok {
		t.maxSize = size
	}
	if retries, ok := numberVariable("DEBUGINFOD_RETRY_LIMIT"); ok {
		t.Retries = int(min(retries, math.MaxInt32))
	}
	return t
}

// numberVariable reads the whole number that a variable starts with, as elfutils does. A negative
// one counts as 0, which turns a limit off.
func numberVariable(name string) (number int64, ok bool) {
	digits := leadingNumber.FindString(strings.TrimSpace(os.Getenv(name)))
	// ParseInt gives the nearest value for a number out of range.
	number, _ = strconv.ParseInt(digits, 10, 64)
	return max(0, number), digits != ""
}

func duration(seconds int64) time.Duration {
	return time.Duration(min(seconds, math.MaxInt32)) * time.Second
}

// readHeaders takes each line of the form "Name: value" from a file, and skips the others.
func readHeaders(path string) (http.Header, error) {
	headers := http.Header{}
	if path == "" {
		return headers, nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return headers, fmt.Errorf("DEBUGINFOD_HEADERS_FILE could not be read (%w)", err)
	}
	const byteOrderMark = "\ufeff"
	for line := range strings.Lines(strings.TrimPrefix(string(data), byteOrderMark)) {
		match := headerLine.FindStringSubmatch(strings.TrimSpace(line))
		if match != nil {
			headers.Add(match[1], match[2])
		}
	}
	return headers, nil
}
