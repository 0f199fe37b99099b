package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"sync"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

// ErrNotFound means that a server does not have what was asked for.
var ErrNotFound = errors.New("the server does not have it")

// Patience bounds how long a client waits.
type Patience struct {
	Silence          time.Duration // without a byte, before a server is given up
	MinWait, MaxWait time.Duration // between attempts
	Retries          int
}

// UsualPatience leaves a debuginfod server time to extract a file from its package.
var UsualPatience = Patience{Silence: 30 * time.Second, MinWait: 250 * time.Millisecond, MaxWait: 10 * time.Second, Retries: 2}

// Client talks to servers for the length of one run. It is safe for concurrent use.
type Client struct {
	http    *retryablehttp.Client
	silence time.Duration
	// down maps the hosts that did not answer to the reason, so that each further library
	// does not wait for them again.
	down sync.Map
}

// NewClient returns a client that honours the proxy variables. It opens no connection yet.
func NewClient(patience Patience) *Client {
	client := retryablehttp.NewClient()
	client.Logger = nil
	client.RetryMax, client.RetryWaitMin, client.RetryWaitMax = patience.Retries, patience.MinWait, patience.MaxWait
	client.CheckRetry = shouldRetry
	client.ErrorHandler = retryablehttp.PassthroughErrorHandler
	client.Backoff = func(least, most time.Duration, attempt int, response *http.Response) time.Duration {
		return min(most, retryablehttp.DefaultBackoff(least, most, attempt, response)) // Retry-After has no bound
	}
	dialer := net.Dialer{Timeout: patience.Silence}
	client.HTTPClient.Transport.(*http.Transport).DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dialer.DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return impatientConn{conn, patience.Silence}, nil
	}
	return &Client{http: client, silence: patience.Silence}
}

// Close drops the idle connections.
func (c *Client) Close() { c.http.HTTPClient.CloseIdleConnections() }

// impatientConn times out on silence, so a large download may take as long as it needs.
type impatientConn struct {
	net.Conn
	silence time.Duration
}

func (c impatientConn) Read(p []byte) (int, error) {
	if err := c.SetDeadline(time.Now().Add(c.silence)); err != nil {
		return 0, err
	}
	return c.Conn.Read(p)
}

func (c impatientConn) Write(p []byte) (int, error) {
	if err := c.SetDeadline(time.Now().Add(c.silence)); err != nil {
		return 0, err
	}
	return c.Conn.Write(p)
}

// refusal is a fault in a reply's content, which asking again would not mend.
type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

func shouldRetry(ctx context.Context, response *http.Response, err error) (bool, error) {
	if _, final := errors.AsType[refusal](err); final || os.IsTimeout(err) {
		return false, ctx.Err()
	}
	if err == nil && isUnknownPath(response) {
		response.StatusCode = http.StatusNotFound
	}
	return retryablehttp.DefaultRetryPolicy(ctx, response, err)
}

// isUnknownPath recognises the 503 that debuginfod gives, in place of a 404, for a path in
// another store's layout.
func isUnknownPath(response *http.Response) bool {
	const message = "webapi error"
	if response.StatusCode != http.StatusServiceUnavailable {
		return false
	}
	start, _ := io.ReadAll(io.LimitReader(response.Body, int64(len(message))))
	return string(start) == message
}

// do sends a request, which is a POST if it has a body, and hands a 200 reply to receive.
// If the connection fails meanwhile, receive may be called again with a new reply.
func (c *Client) do(ctx context.Context, u *url.URL, body []byte, receive func(body io.Reader, size int64) error) error {
	if reason, down := c.down.Load(u.Host); down {
		return reason.(error)
	}
	request, err := newRequest(ctx, u, body)
	if err != nil {
		return err
	}
	request.SetResponseHandler(func(response *http.Response) error {
		if response.StatusCode != http.StatusOK {
			return nil
		}
		wire := &watchedReader{Reader: response.Body}
		if err := receive(wire, max(0, response.ContentLength)); err != nil {
			return cmp.Or(wire.err, error(refusal{err}))
		}
		return nil
	})
	response, err := c.http.Do(request)
	if response != nil {
		response.Body.Close()
	}
	switch {
	case ctx.Err() != nil:
		return errors.New("the download was cancelled")
	case err != nil:
		return c.explain(u.Host, err)
	case response.StatusCode == http.StatusOK:
		return nil
	case response.StatusCode == http.StatusNotFound:
		return ErrNotFound
	}
	return statusError(response.StatusCode)
}

func newRequest(ctx context.Context, u *url.URL, body []byte) (*retryablehttp.Request, error) {
	method, content := http.MethodGet, any(nil)
	if body != nil {
		method, content = http.MethodPost, body
	}
	request, err := retryablehttp.NewRequestWithContext(ctx, method, u.String(), content)
	if err != nil {
		return nil, err
	}
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	// Asking for gzip ourselves keeps the transport from inflating it, so progress counts
	// the bytes that Content-Length promises.
	request.Header.Set("Accept-Encoding", "gzip")
	// Microsoft's server answers only clients that call themselves by its name.
	request.Header.Set("User-Agent", "Microsoft-Symbol-Server/6.3.0.0 Tokay")
	return request, nil
}

type statusError int

func (s statusError) Error() string {
	return fmt.Sprintf("the server answered %d %s", int(s), http.StatusText(int(s)))
}

func (c *Client) explain(host string, err error) error {
	if _, refused := errors.AsType[refusal](err); refused {
		return err
	}
	request, unreached := errors.AsType[*url.Error](err)
	switch {
	case os.IsTimeout(err):
		err = fmt.Errorf("the server was silent for %v", c.silence)
	case unreached:
		err = fmt.Errorf("the server could not be reached (%w)", request.Err)
	default:
		return fmt.Errorf("the reply was cut off (%w)", err)
	}
	c.down.Store(host, err)
	return err
}

// watchedReader tells a failing connection from bad content.
type watchedReader struct {
	io.Reader
	err error
}

func (r *watchedReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if err != nil && err != io.EOF {
		r.err = err
	}
	return n, err
}
