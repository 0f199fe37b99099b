//go:build !windows && !darwin

package pictureclip

import (
	"io"
	"log"
	"slices"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"tokay/internal/crash"
)

// This file owns the CLIPBOARD selection, as chapter 2 of the Inter-Client Communication Conventions Manual
// describes. The library that serves the other systems opens libX11.so, which only developers have installed.

func init() { xgb.Logger = log.New(io.Discard, "", 0) }

// owner answers the programs that paste one picture.
type owner struct {
	conn *xgb.Conn
	png  []byte

	clipboard xproto.Atom
	targets   xproto.Atom
	pngType   xproto.Atom
}

func write(png []byte) error {
	conn, err := xgb.NewConn()
	if err != nil {
		return err
	}
	o := &owner{conn: conn, png: png}
	if err := o.claim(); err != nil {
		conn.Close()
		return err
	}
	go func() {
		defer conn.Close()
		_ = crash.Catch(o.serve) // Nobody waits for a paste that fails.
	}()
	return nil
}

func (o *owner) claim() error {
	atoms := map[string]*xproto.Atom{"CLIPBOARD": &o.clipboard, "TARGETS": &o.targets, "image/png": &o.pngType}
	for name, atom := range atoms {
		reply, err := xproto.InternAtom(o.conn, false, uint16(len(name)), name).Reply()
		if err != nil {
			return err
		}
		*atom = reply.Atom
	}
	window, err := xproto.NewWindowId(o.conn)
	if err != nil {
		return err
	}
	root := xproto.Setup(o.conn).DefaultScreen(o.conn).Root
	xproto.CreateWindow(o.conn, 0, window, root, 0, 0, 1, 1, 0, xproto.WindowClassInputOnly, 0, 0, nil)
	return xproto.SetSelectionOwnerChecked(o.conn, window, o.clipboard, xproto.TimeCurrentTime).Check()
}

// serve returns when something else has been copied, or the display has gone.
func (o *owner) serve() error {
	for {
		event, err := o.conn.WaitForEvent()
		if event == nil && err == nil {
			return nil
		}
		switch event := event.(type) {
		case xproto.SelectionClearEvent:
			return nil
		case xproto.SelectionRequestEvent:
			o.answer(event)
		}
	}
}

func (o *owner) answer(request xproto.SelectionRequestEvent) {
	notice := xproto.SelectionNotifyEvent{
		Time:      request.Time,
		Requestor: request.Requestor,
		Selection: request.Selection,
		Target:    request.Target,
		Property:  request.Property,
	}
	switch request.Target {
	case o.targets:
		list := make([]byte, 8)
		xgb.Put32(list, uint32(o.targets))
		xgb.Put32(list[4:], uint32(o.pngType))
		xproto.ChangeProperty(o.conn, xproto.PropModeReplace, request.Requestor, request.Property,
			xproto.AtomAtom, 32, 2, list)
	case o.pngType:
		// One request holds less than 256 KiB, so the picture is appended in parts.
		const partSize = 128 << 10
		mode := byte(xproto.PropModeReplace)
		for part := range slices.Chunk(o.png, partSize) {
			xproto.ChangeProperty(o.conn, mode, request.Requestor, request.Property,
				o.pngType, 8, uint32(len(part)), part)
			mode = xproto.PropModeAppend
		}
	default:
		notice.Property = xproto.AtomNone
	}
	xproto.SendEvent(o.conn, false, request.Requestor, xproto.EventMaskNoEvent, string(notice.Bytes()))
}
