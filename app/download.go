package app

import (
	"errors"
	"slices"
	"strings"

	"tokay/app/settings"
	"tokay/model"
	"tokay/symbolicate"
)

var errNoServer = errors.New("no symbol server can be asked: none is set, or the profile records no ID to ask for")

// ConsentError means that a download would contact hosts that the user has not agreed to.
type ConsentError struct {
	Hosts []string // all that may be contacted, for the prompt
}

func (e *ConsentError) Error() string {
	return "downloading needs consent to contact " + strings.Join(e.Hosts, ", ")
}

// servers are those that one download may ask. They are fixed when the user consents, so
// that a later change of settings cannot add to them.
type servers struct {
	usual bool
	urls  []string
}

// Download asks the symbol servers for some libraries, as one step of undo. It contacts
// nothing and returns a *ConsentError until AllowHosts has been given every host involved.
func (d *Document) Download(libs ...model.LibID) error {
	libs = slices.Compact(slices.Sorted(slices.Values(libs)))
	wanted := make([]*model.Lib, len(libs))
	for i, id := range libs {
		wanted[i] = &d.Profile.Libs[id]
	}
	saved := d.saved()
	asked := &servers{usual: !saved.OwnServersOnly, urls: saved.Servers}
	options := d.symbolOptions(nil, asked)
	if err := options.Check(); err != nil {
		return err
	}
	hosts := options.Hosts(wanted...)
	if len(hosts) == 0 || len(libs) == 0 {
		return errNoServer
	}
	var err error
	d.change(func() {
		allowed := union(d.allowed, saved.AllowedHosts)
		if len(union(allowed, hosts)) > len(allowed) {
			err = &ConsentError{hosts}
			return
		}
		d.undo, d.redo = append(d.undo, d.capture("Download", libs...)), nil
		for _, id := range libs {
			d.libs[id].download = asked
		}
		d.schedule(libs)
	})
	return err
}

// AllowHosts records the user's consent, for this document or, with always, in the settings too.
func (d *Document) AllowHosts(hosts []string, always bool) error {
	d.change(func() { d.allowed = union(d.allowed, hosts) })
	if !always {
		return nil
	}
	return d.remember(func(s *settings.Settings) { s.AllowedHosts = union(s.AllowedHosts, hosts) })
}

// SourceAccess says where source files may be downloaded from.
type SourceAccess struct {
	// Offered holds the servers that a download would ask. Given holds those that the command line has asked for.
	Offered, Given symbolicate.Options
	// AllowedHosts are the hosts that the user has agreed to contact.
	AllowedHosts []string
}

// SourceAccess returns the servers and the consent as they are now.
func (d *Document) SourceAccess() SourceAccess {
	saved := d.saved()
	d.mu.Lock()
	defer d.mu.Unlock()
	return SourceAccess{
		Offered:      d.symbolOptions(nil, &servers{usual: !saved.OwnServersOnly, urls: saved.Servers}),
		Given:        d.options.Symbols,
		AllowedHosts: union(d.allowed, saved.AllowedHosts),
	}
}

// CancelLibrary stops the work on one library. If that is a download, the library still
// gets what names the local files have.
func (d *Document) CancelLibrary(id model.LibID) {
	var skip func()
	d.change(func() {
		lib := &d.libs[id]
		if lib.run == nil {
			return
		}
		lib.download = nil
		if skip = lib.Progress.Skip; skip == nil {
			lib.release()
			lib.State = Cancelled
		}
	})
	if skip != nil {
		skip()
	}
}
