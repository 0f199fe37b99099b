//go:build linux

package htmlreport

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"tokay/internal/needtest"
)

// browser drives a headless Firefox through its Marionette protocol, in which each message is a length,
// a colon and some JSON. The port is fixed, so the test must have a network of its own.
type browser struct {
	t      *testing.T
	socket net.Conn
	reader *bufio.Reader
}

func findFirefox(t *testing.T) string {
	t.Helper()
	for _, name := range []string{"firefox", "firefox-esr"} {
		program, err := exec.LookPath(name)
		if err == nil {
			return program
		}
	}
	needtest.Missing(t, "Firefox is not installed")
	return ""
}

func startBrowser(t *testing.T) *browser {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	firefox := exec.Command(findFirefox(t), "--headless", "--marionette", "--no-remote", "--profile", t.TempDir())
	firefox.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	err := firefox.Start()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = syscall.Kill(-firefox.Process.Pid, syscall.SIGKILL)
		_ = firefox.Wait()
	})

	b := &browser{t: t, socket: dialPatiently(t, "127.0.0.1:2828")}
	t.Cleanup(func() { _ = b.socket.Close() })
	b.reader = bufio.NewReader(b.socket)
	b.receive() // the greeting
	b.call("WebDriver:NewSession", object{})
	return b
}

func dialPatiently(t *testing.T, address string) net.Conn {
	t.Helper()
	deadline := time.Now().Add(3 * time.Minute)
	for {
		socket, err := net.Dial("tcp", address)
		if err == nil {
			return socket
		}
		if time.Now().After(deadline) {
			t.Fatalf("Firefox did not start: %v", err)
		}
		time.Sleep(200 * time.Millisecond)
	}
}

func (b *browser) receive() []byte {
	b.t.Helper()
	var length int
	_, err := fmt.Fscanf(b.reader, "%d:", &length)
	if err != nil {
		b.t.Fatal(err)
	}
	message := make([]byte, length)
	_, err = io.ReadFull(b.reader, message)
	if err != nil {
		b.t.Fatal(err)
	}
	return message
}

// call returns the value that a command answers with.
func (b *browser) call(command string, parameters object) any {
	b.t.Helper()
	request, err := json.Marshal(list{0, 1, command, parameters})
	if err != nil {
		b.t.Fatal(err)
	}
	_, err = fmt.Fprintf(b.socket, "%d:%s", len(request), request)
	if err != nil {
		b.t.Fatal(err)
	}
	var failure, result object
	err = json.Unmarshal(b.receive(), &list{new(int), new(int), &failure, &result})
	if err != nil || failure != nil {
		b.t.Fatalf("%s: %v %v", command, err, failure)
	}
	return result["value"]
}

// evaluate returns the value of an expression in the page.
func (b *browser) evaluate(expression string) any {
	b.t.Helper()
	return b.call("WebDriver:ExecuteScript", object{"script": "return " + expression})
}

// click presses the mouse on the first element that a CSS selector matches.
func (b *browser) click(selector string) {
	b.t.Helper()
	found := b.call("WebDriver:FindElement", object{"using": "css selector", "value": selector})
	for _, id := range found.(object) {
		b.call("WebDriver:ElementClick", object{"id": id})
	}
}
