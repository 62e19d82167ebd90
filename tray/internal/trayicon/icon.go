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
type Icon struct {
	data   []byte
	pixmap pixmap
}

// TrayIcon encodes a square picture, which draw makes at the size it is given, for the bar.
func TrayIcon(draw func(size int) *image.RGBA) *Icon { return trayIconFor(runtime.GOOS, draw) }

// MenuIcon is TrayIcon for an entry of the menu.
func MenuIcon(draw func(size int) *image.RGBA) *Icon { return &Icon{data: encodePNG(draw(32))} }

func trayIconFor(goos string, draw func(size int) *image.RGBA) *Icon {
	switch goos {
	case "darwin":
		return &Icon{data: encodePNG(draw(40))}
	case "windows":
		return &Icon{data: wrapICO(encodePNG(draw(32)), 32)}
	}
	picture := draw(64)
	return &Icon{data: encodePNG(picture), pixmap: pixmapOf(picture)}
}

// pixmap is a picture as a panel on D-Bus takes it: straight alpha, then red, green and blue.
// godbus encodes a list item by item, and a list of words is the same on the wire as one of their bytes.
type pixmap struct {
	Width, Height int32
	ARGB          []uint32
}

func pixmapOf(img *image.RGBA) pixmap {
	p := pixmap{int32(img.Rect.Dx()), int32(img.Rect.Dy()), make([]uint32, 0, len(img.Pix)/4)}
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() {
			c := color.NRGBAModel.Convert(img.RGBAAt(x, y)).(color.NRGBA)
			p.ARGB = append(p.ARGB, binary.NativeEndian.Uint32([]byte{c.A, c.R, c.G, c.B}))
		}
	}
	return p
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
