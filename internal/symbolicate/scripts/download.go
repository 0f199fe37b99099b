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

// download fetches a map. The URL is the profile's text, so even a redirect may lead only to allowed hosts.
// The error is fs.ErrNotExist if the server has no such file.
func download(ctx context.Context, address *url.URL, hosts []string) ([]byte, error) {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.ResponseHeaderTimeout = answerTimeout
	defer transport.CloseIdleConnections()
	client := http.Client{Transport: transport, Timeout: downloadTimeout}
	client.CheckRedirect = func(next *http.Request, earlier []*http.Request) error {
		next.Header.Del("Referer")
		if !isAllowed(hosts, next.URL.Host) {
			return fmt.Errorf("the server redirects to %s, which you have not allowed", next.URL.Host)
		}
		if len(earlier) > maxRedirects {
			return errors.New("the server redirects too often")
		}
		return nil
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
