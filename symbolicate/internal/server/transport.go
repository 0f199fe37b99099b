package server

import (
	"context"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// termsTransport applies the terms to each exchange of one request. A retry and each step of a
// redirect are exchanges of their own.
type termsTransport struct {
	http.RoundTripper
	terms terms
	// origin is the URL that was first asked for.
	origin *url.URL
}

func (t termsTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	watch := startWatch(request.Context(), t.terms)
	request = request.Clone(watch.ctx)
	// The URL before a redirect may hold a token.
	request.Header.Del("Referer")
	// The secret headers are added here, because a redirect copies those of the first request.
	if request.URL.Scheme == t.origin.Scheme && strings.EqualFold(request.URL.Host, t.origin.Host) {
		maps.Copy(request.Header, t.terms.headers)
	}
	response, err := t.RoundTripper.RoundTrip(request)
	if err != nil {
		err = watch.explain(err)
		watch.end()
		return nil, err
	}
	response.Body = &watchedBody{ReadCloser: response.Body, watch: watch}
	return response, nil
}

// silenceWatch cancels an exchange whose server stays silent. A download that keeps moving may take
// as long as it needs.
type silenceWatch struct {
	ctx     context.Context
	cancel  context.CancelCauseFunc
	silence time.Duration
	timer   *time.Timer // nil if there is no limit
	// awaited is how many bytes must still arrive before the timer starts again with each read.
	awaited int64
}

func startWatch(ctx context.Context, t terms) *silenceWatch {
	w := &silenceWatch{silence: t.Silence, awaited: t.startBytes}
	w.ctx, w.cancel = context.WithCancelCause(ctx)
	if t.Silence > 0 {
		w.timer = time.AfterFunc(t.Silence, func() { w.cancel(silenceError(t.Silence)) })
	}
	return w
}

// restart gives the server its whole time again, unless the download has yet to begin.
func (w *silenceWatch) restart() {
	if w.timer != nil && w.awaited <= 0 {
		w.timer.Reset(w.silence)
	}
}

func (w *silenceWatch) end() {
	if w.timer != nil {
		w.timer.Stop()
	}
	w.cancel(nil)
}

// explain replaces the error of an exchange that the watch has cancelled.
func (w *silenceWatch) explain(err error) error {
	if silence, ok := errors.AsType[silenceError](context.Cause(w.ctx)); ok {
		return silence
	}
	return err
}

type watchedBody struct {
	io.ReadCloser
	watch *silenceWatch
}

func (b *watchedBody) Read(p []byte) (int, error) {
	b.watch.restart()
	n, err := b.ReadCloser.Read(p)
	b.watch.awaited -= int64(n)
	b.watch.restart()
	if err != nil && !errors.Is(err, io.EOF) {
		err = b.watch.explain(err)
	}
	return n, err
}

func (b *watchedBody) Close() error {
	defer b.watch.end()
	return b.ReadCloser.Close()
}
