//go:build !windows && !darwin

package filedialog

import (
	"errors"
	"net/url"
	"path/filepath"

	"github.com/godbus/dbus/v5"
)

// Ask waits for the desktop portal's answer, which is empty if the user cancels. An error
// means that there is no portal to ask.
func Ask(request Request) (string, error) {
	bus, err := dbus.SessionBusPrivateNoAutoStartup()
	if err != nil {
		return "", err
	}
	defer bus.Close()
	if err := bus.Auth(nil); err != nil {
		return "", err
	}
	if err := bus.Hello(); err != nil {
		return "", err
	}
	// Listen before asking, or a quick answer could be missed.
	if err := bus.AddMatchSignal(dbus.WithMatchInterface("org.freedesktop.portal.Request")); err != nil {
		return "", err
	}
	signals := make(chan *dbus.Signal, 8)
	bus.Signal(signals)

	var handle dbus.ObjectPath
	method, options := portalCall(request)
	portal := bus.Object("org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop")
	if err := portal.Call("org.freedesktop.portal.FileChooser."+method, 0, "", request.Title, options).Store(&handle); err != nil {
		return "", err
	}
	for signal := range signals {
		if signal.Path == handle {
			return portalAnswer(signal.Body)
		}
	}
	return "", errors.New("the session bus closed")
}

func portalCall(request Request) (method string, options map[string]dbus.Variant) {
	method, folder := "OpenFile", request.Start
	options = map[string]dbus.Variant{"directory": dbus.MakeVariant(request.Kind == Folder)}
	if request.Kind == Save {
		method, folder = "SaveFile", filepath.Dir(request.Start)
		options = map[string]dbus.Variant{"current_name": dbus.MakeVariant(filepath.Base(request.Start))}
	}
	if filepath.IsAbs(folder) {
		options["current_folder"] = dbus.MakeVariant([]byte(folder + "\x00"))
	}
	return method, options
}

func portalAnswer(body []any) (string, error) {
	var (
		response uint32
		results  map[string]dbus.Variant
	)
	if err := dbus.Store(body, &response, &results); err != nil {
		return "", err
	}
	uris, _ := results["uris"].Value().([]string)
	if response != 0 || len(uris) == 0 {
		return "", nil
	}
	uri, err := url.Parse(uris[0])
	if err != nil {
		return "", err
	}
	return uri.Path, nil
}
