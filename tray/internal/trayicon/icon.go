package trayicon

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/png"
	"runtime"
	"sync"
)

// Icon is a picture in the system's own format. Icons are compared by pointer,
// so keep them.
type Icon struct{ data []byte }

// TrayIcon encodes a square picture, which draw makes at the size it is given, for the bar.
func TrayIcon(draw func(size int) *image.RGBA) *Icon { return trayIconFor(runtime.GOOS, draw) }

// MenuIcon is TrayIcon for an entry of the menu.
func MenuIcon(draw func(size int) *image.RGBA) *Icon { return &Icon{encodePNG(draw(32))} }

func trayIconFor(goos string, draw func(size int) *image.RGBA) *Icon {
	switch goos {
	case "darwin":
		return &Icon{encodePNG(draw(32))}
	case "windows":
		return &Icon{wrapICO(encodePNG(draw(32)), 32)}
	}
	return &Icon{encodePNG(hardEdged(draw(64)))}
}

// hardEdged makes each pixel opaque or clear. systray garbles the colour of any
// other on Linux, and the panel smooths the edge as it scales the icon down.
func hardEdged(img *image.RGBA) *image.NRGBA {
	hard := image.NewNRGBA(img.Rect)
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() {
			if pixel := img.RGBAAt(x, y); pixel.A >= 128 {
				whole := func(v byte) byte { return byte(int(v) * 255 / int(pixel.A)) }
				hard.SetNRGBA(x, y, color.NRGBA{whole(pixel.R), whole(pixel.G), whole(pixel.B), 255})
			}
		}
	}
	return hard
}

// Making a compressor takes a megabyte, and the first menu has a dozen pictures.
var encoder = png.Encoder{CompressionLevel: png.DefaultCompression, BufferPool: new(compressors)}

type compressors struct{ pool sync.Pool }

func (c *compressors) Put(buffer *png.EncoderBuffer) { c.pool.Put(buffer) }

func (c *compressors) Get() *png.EncoderBuffer {
	buffer, _ := c.pool.Get().(*png.EncoderBuffer)
	return buffer
}

func encodePNG(img image.Image) []byte {
	var out bytes.Buffer
	_ = encoder.Encode(&out, img) // only the writer could fail
	return bytes.Clone(out.Bytes())
}

// wrapICO puts a PNG behind the header of an ICO file with one picture.
func wrapICO(picture []byte, size byte) []byte {
	const headerSize = 22
	ico := []byte{0, 0, 1, 0, 1, 0, size, size, 0, 0, 1, 0, 32, 0}
	ico = binary.LittleEndian.AppendUint32(ico, uint32(len(picture)))
	ico = binary.LittleEndian.AppendUint32(ico, headerSize)
	return append(ico, picture...)
}
