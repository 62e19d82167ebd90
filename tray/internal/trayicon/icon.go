package trayicon

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/png"
	"runtime"
	"sync"

	"agentlight/internal/iconfiles"
)

// Icon is a picture in the system's own format. Icons are compared by pointer,
// so keep them.
type Icon struct {
	data []byte
	// forPanel is a tray icon as systray needs it on D-Bus.
	forPanel []byte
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
	return &Icon{data: encodePNG(draw(64)), forPanel: encodePNG(inLowBytes(draw(panelIconSize)))}
}

// panelIconSize is a panel's usual 22 pixels on a screen of twice the density. systray
// sends each new icon byte by byte before it tells the panel, so a larger one comes later.
const panelIconSize = 44

// inLowBytes makes a picture whose half-clear pixels survive systray. A panel wants straight
// 8-bit colour, and on D-Bus systray sends it the low byte of premultiplied 16-bit colour. So each
// channel keeps its high byte, which is what the picture looks like, and gets the straight value as its low one.
func inLowBytes(img *image.RGBA) *image.NRGBA64 {
	out := image.NewNRGBA64(img.Rect)
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() {
			pixel := img.RGBAAt(x, y)
			if pixel.A == 0 {
				continue
			}
			straight, alpha := color.NRGBAModel.Convert(pixel).(color.NRGBA), uint32(pixel.A)*0x101
			channel := func(high, low byte) uint16 {
				wanted := uint32(high)<<8 | uint32(low)
				if wanted > alpha {
					wanted -= 0x100
				}
				return uint16((wanted*0xffff + alpha - 1) / alpha) // rounded up, since premultiplying rounds down
			}
			out.SetNRGBA64(x, y, color.NRGBA64{
				R: channel(pixel.R, straight.R), G: channel(pixel.G, straight.G), B: channel(pixel.B, straight.B), A: uint16(alpha),
			})
		}
	}
	return out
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
	return iconfiles.Marked(out.Bytes())
}

// wrapICO puts a PNG behind the header of an ICO file with one picture.
func wrapICO(picture []byte, size byte) []byte {
	const headerSize = 22
	ico := []byte{0, 0, 1, 0, 1, 0, size, size, 0, 0, 1, 0, 32, 0}
	ico = binary.LittleEndian.AppendUint32(ico, uint32(len(picture)))
	ico = binary.LittleEndian.AppendUint32(ico, headerSize)
	return append(ico, picture...)
}
