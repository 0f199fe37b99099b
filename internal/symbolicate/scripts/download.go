package scripts

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"tokay/internal/symbolicate/sourcemap"
)

const (
	answerTimeout   = 30 * time.Second
	downloadTimeout = 5 * time.Minute
	maxRedirects    = 5
)

func isAllowed(hosts []string, host string) bool {
	return slices.ContainsFunc(hosts, func(allowed string) bool { return strings.EqualFold(allowed, host) })
}

// checkRedirect lets a redirect lead only to allowed hosts, because the first URL is the profile's text.
func checkRedirect(first, next *url.URL, count int, hosts []string) error {
	switch {
	case !isAllowed(hosts, next.Host):
		return fmt.Errorf("the server redirects to %s, which you have not allowed", next.Host)
	case first.Scheme == "https" && next.Scheme != "https":
		return errors.New("the server redirects from HTTPS to an address without encryption")
	case count > maxRedirects:
		return errors.New("the server redirects too often")
	}
	return nil
}

// download fetches a map. The error is fs.ErrNotExist if the server has no such file.
func download(ctx context.Context, address *url.URL, hosts []string) ([]byte, error) {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.ResponseHeaderTimeout = answerTimeout
	defer transport.CloseIdleConnections()
	client := http.Client{Transport: transport, Timeout: downloadTimeout}
	client.CheckRedirect = func(next *http.Request, earlier []*http.Request) error {
		next.Header.Del("Referer")
		return checkRedirect(address, next.URL, len(earlier), hosts)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	response, err := client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, failure.Err
	}
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	switch {
	case response.StatusCode == http.StatusNotFound:
		return nil, fs.ErrNotExist
	case response.StatusCode != http.StatusOK:
		return nil, fmt.Errorf("the server answered with the status %d", response.StatusCode)
	case response.ContentLength > sourcemap.MaxSize:
		return nil, sourcemap.ErrTooLarge
	}
	return readLimited(response.Body, 0)
}
