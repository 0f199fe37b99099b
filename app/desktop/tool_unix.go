//go:build unix

package desktop

import (
	"fmt"
	"os/exec"
	"strings"
)

// run runs one of the system's tools, whose output matters only if it fails.
func run(tool *exec.Cmd) error {
	if output, err := tool.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", tool.Args[0], err, strings.TrimSpace(string(output)))
	}
	return nil
}
