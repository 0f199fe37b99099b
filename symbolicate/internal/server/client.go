package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"sync"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"tokay/symbolicate/internal/locate"
)

// Patience bounds how long a client waits.
type Patience struct {
	Silence          time.Duration // without a byte, before a server is given up; 0 for no limit
	MinWait, MaxWait time.Duration // between attempts
	Retries          int
}

// UsualPatience holds for every server, except where the variables of debuginfod say otherwise.
var UsualPatience = Patience{
	Silence: 30 * time.Second,
	MinWait: 250 * time.Millisecond,
	MaxWait: 10 * time.Second,
	Retries: 2,
}

// terms are the limits and the secrets of one request. A limit of 0 is no limit.
type terms struct {
	Patience
	// startBytes must arrive within Silence of the request. After that, any byte ends a silence.
	startBytes int64
	maxTime    time.Duration
	maxSize    int64
	// headers go only to the scheme, host and port that are asked first.
	headers    http.Header
	headersErr error
	// checkRedirect, unless nil, may refuse a redirect with a contentError.
	checkRedirect func(next *http.Request, earlier []*http.Request) error
}

// Client talks to servers for the length of one run. It is safe for concurrent use.
type Client struct {
	transport *http.Transport
	patience  Patience
	// down maps the hosts that did not answer to the reason, so that each further library
	// does not wait for them again.
	down sync.Map
	// twoTiers maps the URL of a Symstore to whether it has index2.txt at its top.
	twoTiers sync.Map
	// debuginfod reads the settings once, since the file of headers may be a pipe.
	debuginfod func() debuginfodSettings
}

// NewClient returns a client that honours the proxy variables. It opens no connection yet.
func NewClient(patience Patience) *Client {
	return &Client{
		transport:  http.DefaultTransport.(*http.Transport).Clone(),
		patience:   patience,
		debuginfod: sync.OnceValue(readDebuginfodSettings),
	}
}

// Close drops the idle connections.
func (c *Client) Close() { c.transport.CloseIdleConnections() }

// termsFor returns the terms of a request in one layout.
func (c *Client) termsFor(server Server, layout locate.Layout) terms {
	t := terms{Patience: c.patience}
	if layout == locate.Debuginfod {
		return c.debuginfod().adapt(t, server)
	}
	return t
}

// request is a GET, or a POST of JSON if it has a body.
type request struct {
	url   *url.URL
	body  []byte
	terms terms
}

// reply is the body of an answer with the status 200.
type reply struct {
	io.Reader
	// size is 0 if the server does not state it.
	size int64
	// endsWithConnection is set if nothing but a closed connection marks the end, so that a reply
	// that was cut off looks whole.
	endsWithConnection bool
}

// do sends a request and hands the reply to receive. If the connection fails meanwhile, receive may
// be called again with a new reply.
func (c *Client) do(ctx context.Context, r request, receive func(reply) error) error {
	if reason, ok := c.down.Load(r.url.Host); ok {
		return reason.(error)
	}
	if r.terms.maxTime > 0 {
		tooSlow := OverLimit{fmt.Sprintf("it takes longer than the %v of DEBUGINFOD_MAXTIME", r.terms.maxTime)}
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, r.terms.maxTime, tooSlow)
		defer cancel()
	}
	prepared, err := r.prepare(ctx)
	if err != nil {
		return err
	}
	prepared.SetResponseHandler(func(response *http.Response) error { return handle(response, receive) })
	response, err := c.retryingClient(r).Do(prepared)
	if response != nil {
		response.Body.Close()
	}
	tooSlow, isTooSlow := errors.AsType[OverLimit](context.Cause(ctx))
	switch {
	case err == nil:
		return r.errorOfStatus(response.StatusCode)
	case isTooSlow:
		return tooSlow
	case ctx.Err() != nil:
		return errors.New("the download was cancelled")
	}
	return c.explain(r.url.Host, err)
}

func (r request) prepare(ctx context.Context) (*retryablehttp.Request, error) {
	method := http.MethodGet
	var content any
	if r.body != nil {
		method = http.MethodPost
		content = r.body
	}
	prepared, err := retryablehttp.NewRequestWithContext(ctx, method, r.url.String(), content)
	if err != nil {
		return nil, err
	}
	if r.body != nil {
		prepared.Header.Set("Content-Type", "application/json")
	}
	if r.terms.maxSize > 0 {
		// The server then refuses a larger file with 406, before it sends any of it.
		prepared.Header.Set("X-Debuginfod-Maxsize", strconv.FormatInt(r.terms.maxSize, 10))
	}
	// Asking for gzip ourselves keeps the transport from inflating it, so progress counts
	// the bytes that Content-Length promises.
	prepared.Header.Set("Accept-Encoding", "gzip")
	// Microsoft's server answers only clients that call themselves by its name.
	prepared.Header.Set("User-Agent", "Microsoft-Symbol-Server/6.3.0.0 Tokay")
	return prepared, nil
}

func (r request) errorOfStatus(status int) error {
	err := statusError(status)
	switch {
	case status == http.StatusOK:
		return nil
	case status == http.StatusNotFound:
		return ErrNotFound
	case status == http.StatusNotAcceptable && r.terms.maxSize > 0:
		return r.terms.tooLarge()
	case NeedsLogin(err) && r.terms.headersErr != nil:
		return fmt.Errorf("%w, and %w", err, r.terms.headersErr)
	}
	return err
}

func (t terms) tooLarge() error {
	return OverLimit{fmt.Sprintf("it is larger than the %d bytes of DEBUGINFOD_MAXSIZE", t.maxSize)}
}

// retryingClient returns a client for one request. All such clients share their connections.
func (c *Client) retryingClient(r request) *retryablehttp.Client {
	return &retryablehttp.Client{
		HTTPClient: &http.Client{
			Transport:     termsTransport{c.transport, r.terms, r.url},
			CheckRedirect: r.terms.checkRedirect,
		},
		RetryMax:     r.terms.Retries,
		RetryWaitMin: r.terms.MinWait,
		RetryWaitMax: r.terms.MaxWait,
		CheckRetry:   shouldRetry,
		ErrorHandler: retryablehttp.PassthroughErrorHandler,
		Backoff: func(least, most time.Duration, attempt int, response *http.Response) time.Duration {
			// The default follows a Retry-After header however long that is.
			return min(most, retryablehttp.DefaultBackoff(least, most, attempt, response))
		},
	}
}

// handle passes a reply to receive, and tells a failing connection from bad content.
func handle(response *http.Response, receive func(reply) error) error {
	if response.StatusCode != http.StatusOK {
		return nil
	}
	body := &failureRecorder{Reader: response.Body}
	isChunked := len(response.TransferEncoding) > 0
	endsWithConnection := response.ContentLength < 0 && !isChunked && response.ProtoMajor == 1
	err := receive(reply{body, max(0, response.ContentLength), endsWithConnection})
	endsEarly := errors.Is(err, errCutOff) || errors.Is(err, io.ErrUnexpectedEOF)
	switch {
	case err == nil:
		return nil
	case body.err != nil:
		return body.err
	case endsEarly && endsWithConnection:
		return errCutOff
	}
	return contentError{err}
}

// failureRecorder keeps the error of a reader.
type failureRecorder struct {
	io.Reader
	err error
}

func (r *failureRecorder) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		r.err = err
	}
	return n, err
}

func shouldRetry(ctx context.Context, response *http.Response, err error) (bool, error) {
	_, badContent := errors.AsType[contentError](err)
	_, silent := errors.AsType[silenceError](err)
	if badContent || silent || os.IsTimeout(err) {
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

// explain words the error of a request. It notes the host as down if that did not answer.
func (c *Client) explain(host string, err error) error {
	if fault, ok := errors.AsType[contentError](err); ok {
		return fault
	}
	silence, silent := errors.AsType[silenceError](err)
	request, unreached := errors.AsType[*url.Error](err)
	switch {
	case silent:
		err = silence
	case unreached:
		err = fmt.Errorf("the server could not be reached (%w)", request.Err)
	default:
		return fmt.Errorf("the reply was cut off (%w)", err)
	}
	c.down.Store(host, err)
	return err
}

func (c *Client) isDown(server Server) bool {
	_, down := c.down.Load(server.Host())
	return down
}
