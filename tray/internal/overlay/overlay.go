// Package overlay shows pictures at the top centre of the screen, in a window
// that takes the keyboard only when it is told to. Each system has a thin one of its own.
package overlay

import "image"

// Window is on the screen from its first Show until the end of Run.
type Window interface {
	Screen() Screen
	Show(Frame) error
	Events() <-chan Event
	// TakeKeyboard is called after a Show, and only when the user has asked for the list.
	// Keys come as events until KeyboardLost or ReleaseKeyboard.
	TakeKeyboard() error
	// ReleaseKeyboard gives it back to the window that had it, unless the user has turned to another.
	ReleaseKeyboard()
}

// Screen describes the monitor that the user is working on.
type Screen struct {
	Scale         float64 // pixels to a point
	Width, Height float64 // the room below the bar, in points
	// Shadow says that clicks can pass through pixels that are not clear, and
	// that the system draws no shadow itself.
	Shadow bool
	// Still says that the user has asked the system for less motion.
	Still bool
}

// Frame is one picture. Its top edge touches the bar.
type Frame struct {
	Image         *image.RGBA
	Width, Height int             // in points
	Body          image.Rectangle // the pixels that take the pointer
}

// Kind is what happened.
type Kind int

// A pointer that merely rests where the window appears is no Move.
const (
	Move Kind = iota
	Leave
	Click
	RightClick
	Scroll
	KeyPress     // once however long it is held, and never for a key that was down when the keyboard was taken
	KeyboardLost // the user has turned to another window
	Rescale      // Screen has a new answer
	Lost         // the window is gone, for the reason in Err
)

// Event is something that happened to the window.
type Event struct {
	Kind Kind
	X, Y float64 // in points, from the frame's top left corner
	Err  error
	// Lines is how far a Scroll goes, downwards. A notch of a wheel is three.
	Lines int
	Key   Key
}

// events is the part that all windows share.
type events chan Event

func newEvents() events { return make(events, 256) }

func (e events) Events() <-chan Event { return e }

// send never makes the system's thread wait, as Show may be waiting for that.
// In a flood the oldest event goes, since the newest says where the pointer is.
func (e events) send(event Event) {
	for {
		select {
		case e <- event:
			return
		default:
		}
		select {
		case <-e:
		default:
		}
	}
}

// bgra returns the pixels in the order that X11, Wayland and Windows want.
func bgra(img *image.RGBA) []byte {
	out := make([]byte, len(img.Pix))
	for i := 0; i+3 < len(out); i += 4 {
		out[i], out[i+1], out[i+2], out[i+3] = img.Pix[i+2], img.Pix[i+1], img.Pix[i], img.Pix[i+3]
	}
	return out
}
