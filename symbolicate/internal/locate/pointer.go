package locate

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"tokay/internal/pathname"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// pointerName is the file that a Symstore keeps in place of one that lies elsewhere. Its text is
// "PATH:" and the place of the real file, or "MSG:" and the reason why there is none.
const pointerName = "file.ptr"

// maxPointerSize is far more than a path or a message takes.
const maxPointerSize = 4096

// ErrNoPointer means that a file.ptr holds neither a path nor a message.
var ErrNoPointer = errors.New("it holds no path")

func isPointer(path string) bool { return strings.EqualFold(Base(path), pointerName) }

// ReadPointer returns the path that a file.ptr holds. The error gives the store's message if it
// holds that instead.
func ReadPointer(content io.Reader) (string, error) {
	decoded := transform.NewReader(content, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	data, err := io.ReadAll(io.LimitReader(decoded, maxPointerSize))
	if err != nil {
		return "", err
	}
	line, _, _ := strings.Cut(strings.TrimSpace(string(data)), "\n")
	line = strings.Trim(line, " \t\r\x00")
	keyword, value, _ := strings.Cut(line, ":")
	value = strings.Trim(value, ` "`)
	switch {
	case strings.EqualFold(keyword, "MSG"):
		return "", fmt.Errorf("the store has no file, and says: %s", value)
	case strings.EqualFold(keyword, "PATH") && value != "":
		return value, nil
	case pathname.IsNetwork(line) || isDrivePath(line) || strings.HasPrefix(line, "/"):
		return line, nil // Some tools write the path alone.
	}
	return "", ErrNoPointer
}

// followPointer returns the local file that a file.ptr leads to. If there is no such pointer,
// IsAbsent holds for the error.
func followPointer(path string) (string, error) {
	s, err := openStored(path)
	if err != nil {
		return "", err
	}
	defer s.file.Close()
	content, err := s.unpack()
	if err != nil {
		return "", err
	}
	recorded, err := ReadPointer(content)
	if err != nil {
		return "", err
	}
	if pathname.IsNetwork(recorded) {
		return "", fmt.Errorf("it points to %s, and %w", recorded, errNetworkPath)
	}
	target := resolve(filepath.Dir(path), recorded)
	if _, err := os.Stat(target); err != nil {
		return "", fmt.Errorf("it points to %s, which is not on this machine", recorded)
	}
	return target, nil
}

// followPointers replaces each file.ptr with the file that it leads to, if there is one.
func followPointers(paths []string) []string {
	followed := make([]string, 0, len(paths))
	for _, path := range paths {
		if !isPointer(path) {
			followed = append(followed, path)
			continue
		}
		target, err := followPointer(path)
		if err == nil {
			followed = append(followed, target)
		}
	}
	return followed
}
