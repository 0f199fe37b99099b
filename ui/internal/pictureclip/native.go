//go:build windows || darwin

package pictureclip

import (
	"errors"

	"golang.design/x/clipboard"
)

func write(png []byte) error {
	if err := clipboard.Init(); err != nil {
		return err
	}
	if clipboard.Write(clipboard.FmtImage, png) == nil {
		return errors.New("the clipboard did not take the picture")
	}
	return nil
}
