package paint

import (
	"bytes"
	"image"
	_ "image/jpeg" // Screenshots are JPEG or PNG.
	_ "image/png"

	"golang.org/x/image/draw"
)

// maxPicturePixels refuses a picture far larger than the few hundred pixels a side that Firefox records.
const maxPicturePixels = 16 << 20

// DecodePicture decodes a JPEG or PNG file. It returns nil if the file is damaged, empty or too large.
func DecodePicture(file []byte) image.Image {
	size, _, err := image.DecodeConfig(bytes.NewReader(file))
	pixels := size.Width * size.Height
	if err != nil || pixels == 0 || pixels > maxPicturePixels {
		return nil
	}
	picture, _, err := image.Decode(bytes.NewReader(file))
	if err != nil {
		return nil
	}
	return picture
}

// Scaled returns a smooth copy of a picture at a size in pixels.
func Scaled(picture image.Image, width, height int) image.Image {
	scaled := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.BiLinear.Scale(scaled, scaled.Rect, picture, picture.Bounds(), draw.Src, nil)
	return scaled
}
