// Package offlinetest gives tests a network that has only loopback. It needs Linux.
package offlinetest

import (
	"bytes"
	"net"
	"os"
	"os/exec"
	"testing"

	"tokay/internal/needtest"
)

// Command returns the words that run the command after them in such a network. If the system
// allows none, it ends the test with needtest.Missing.
func Command(t *testing.T) []string {
	t.Helper()
	namespaces := "-rn"
	if os.Geteuid() == 0 {
		namespaces = "-n"
	}
	output, err := exec.Command("unshare", namespaces, "ip", "link", "set", "lo", "up").CombinedOutput()
	if err != nil {
		needtest.Missing(t, "cannot make a network namespace: %v: %s", err, output)
	}
	return []string{"unshare", namespaces, "sh", "-c", `ip link set lo up && exec "$@"`, "sh"}
}

const restarted = "TOKAY_TEST_RESTARTED"

// Run starts a top-level test again in such a network, and calls body only there.
func Run(t *testing.T, body func(*testing.T)) {
	t.Helper()
	if os.Getenv(restarted) != "" {
		interfaces, err := net.Interfaces()
		if err != nil || !onlyLoopbackIsUp(interfaces) {
			t.Fatalf("the network has more than loopback: %v, %v", interfaces, err)
		}
		body(t)
		return
	}
	needtest.Restart(t)
	words := append(Command(t), os.Args[0], "-test.v", "-test.timeout=5m", "-test.run=^"+t.Name()+"$")
	command := exec.CommandContext(t.Context(), words[0], words[1:]...)
	command.Env = append(os.Environ(), restarted+"=1")
	output, err := command.CombinedOutput()
	if err != nil || !bytes.Contains(output, []byte("--- PASS: "+t.Name())) {
		t.Fatalf("it did not pass in a network of its own (%v):\n%s", err, output)
	}
}

func onlyLoopbackIsUp(interfaces []net.Interface) bool {
	for _, i := range interfaces {
		if i.Flags&(net.FlagUp|net.FlagLoopback) == net.FlagUp {
			return false
		}
	}
	return true
}
