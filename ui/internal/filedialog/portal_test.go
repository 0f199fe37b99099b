//go:build linux

package filedialog

import (
	"bufio"
	"os/exec"
	"strings"
	"testing"

	"github.com/godbus/dbus/v5"

	"tokay/internal/desktoptest"
)

// mockPortal answers each request at once, before its caller can know the handle.
type mockPortal struct {
	bus      *dbus.Conn
	response uint32
	uri      string
	asked    chan map[string]dbus.Variant
}

func (m mockPortal) OpenFile(_, _ string, options map[string]dbus.Variant) (dbus.ObjectPath, *dbus.Error) {
	const handle = "/org/freedesktop/portal/desktop/request/1/t"
	m.asked <- options
	results := map[string]dbus.Variant{"uris": dbus.MakeVariant([]string{m.uri})}
	if err := m.bus.Emit(handle, "org.freedesktop.portal.Request.Response", m.response, results); err != nil {
		return "", dbus.MakeFailedError(err)
	}
	return handle, nil
}

func (m mockPortal) SaveFile(parent, title string, options map[string]dbus.Variant) (dbus.ObjectPath, *dbus.Error) {
	return m.OpenFile(parent, title, options)
}

func startBus(t *testing.T) *dbus.Conn {
	desktoptest.Needs(t, "dbus-daemon")
	t.Setenv("XDG_DATA_DIRS", t.TempDir()) // A real portal must not be started on demand.
	daemon := exec.Command("dbus-daemon", "--session", "--nofork", "--print-address")
	output, _ := daemon.StdoutPipe()
	desktoptest.Start(t, daemon)
	address, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", strings.TrimSpace(address))
	bus, err := dbus.ConnectSessionBus()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { bus.Close() })
	return bus
}

func TestPortal(t *testing.T) {
	bus := startBus(t)
	if _, err := bus.RequestName("org.freedesktop.portal.Desktop", 0); err != nil {
		t.Fatal(err)
	}
	if _, err := Ask(Request{}); err == nil {
		t.Error("a portal without a file chooser gave no error, so the built-in dialog would not show")
	}
	for _, c := range []struct {
		request           Request
		response          uint32
		uri, want         string
		option, wantValue string
	}{
		{Request{Kind: File}, 0, "file:///a%20b/libstdc++.so", "/a b/libstdc++.so", "directory", "false"},
		{Request{Kind: Folder}, 0, "file:///caf%C3%A9", "/café", "directory", "true"},
		{Request{Kind: Save, Start: "/x/out.json"}, 2, "", "", "current_name", `"out.json"`},
	} {
		portal := mockPortal{bus, c.response, c.uri, make(chan map[string]dbus.Variant, 1)}
		if err := bus.Export(portal, "/org/freedesktop/portal/desktop", "org.freedesktop.portal.FileChooser"); err != nil {
			t.Fatal(err)
		}
		if got, err := Ask(c.request); got != c.want || err != nil {
			t.Fatalf("%+v gave %q, %v; want %q", c.request, got, err, c.want)
		}
		if got := (<-portal.asked)[c.option].String(); got != c.wantValue {
			t.Errorf("%+v sent %s = %s", c.request, c.option, got)
		}
	}
}
