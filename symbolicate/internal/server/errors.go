package server

import (
	"errors"
	"fmt"
	"net/http"
	"time"

	"tokay/symbolicate/internal/object"
)

// ErrNotFound means that a server does not have what was asked for.
var ErrNotFound = errors.New("the server does not have it")

// errCutOff means that the content of a reply shows that its end is missing.
var errCutOff = errors.New("the file's end is missing")

// Failure is a URL that gave nothing.
type Failure struct {
	URL string
	Err error
}

// WrongFile is the error for a download that describes another build.
type WrongFile struct{ Info object.Info }

func (WrongFile) Error() string { return "the server sent a file with another ID" }

// Unfollowed is the error for a store's pointer. Following it would let a server choose which
// local or network path is opened.
type Unfollowed struct{ reason string }

func (u Unfollowed) Error() string { return u.reason }

// OverLimit is the error for a download that takes more room or time than is allowed.
type OverLimit struct{ reason string }

func (o OverLimit) Error() string { return o.reason }

// contentError is a fault in a reply's content, which asking again at once would not mend.
type contentError struct{ error }

func (c contentError) Unwrap() error { return c.error }

// silenceError says for how long a server sent nothing, or too little to begin a download.
type silenceError time.Duration

func (s silenceError) Error() string {
	return fmt.Sprintf("the server was silent for %v", time.Duration(s))
}

// statusError is the status of a reply other than 200 and 404.
type statusError int

func (s statusError) Error() string {
	return fmt.Sprintf("the server answered %d %s", int(s), http.StatusText(int(s)))
}

// IsAbsent reports whether an error is a server's way of saying that it has no such file. A storage
// bucket that may not be listed says so with 403.
func IsAbsent(err error) bool {
	status, _ := errors.AsType[statusError](err)
	return errors.Is(err, ErrNotFound) || status == http.StatusForbidden || status == http.StatusGone
}

// NeedsLogin reports whether a server's answer may mean that a login is missing.
func NeedsLogin(err error) bool {
	status, _ := errors.AsType[statusError](err)
	return status == http.StatusUnauthorized || status == http.StatusForbidden ||
		status == http.StatusProxyAuthRequired
}

// MayPass reports whether the same request may succeed later.
func MayPass(err error) bool {
	if status, ok := errors.AsType[statusError](err); ok {
		isClientError := status >= http.StatusBadRequest && status < http.StatusInternalServerError
		return !isClientError || status == http.StatusRequestTimeout || status == http.StatusTooManyRequests
	}
	_, unfollowed := errors.AsType[Unfollowed](err)
	_, overLimit := errors.AsType[OverLimit](err)
	return !unfollowed && !overLimit && !errors.Is(err, ErrNotFound)
}
