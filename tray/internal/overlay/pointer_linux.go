package overlay

import (
	"image"
	"time"

	wl "agentlight/internal/wayland"
)

// settleTime is how long after a change of shape an "enter" may be the
// surface's doing, not the user's.
const settleTime = 150 * time.Millisecond

// pointer tells a pointer that moves onto a Wayland surface from one under
// which the surface appears. The protocol has one event for both.
type pointer struct {
	x, y     float64
	moved    bool
	body     image.Rectangle
	reshaped time.Time
}

func (p *pointer) shown(f Frame) {
	if f.Body != p.body {
		p.body, p.reshaped = f.Body, time.Now()
	}
}

func (w *wayland) onSeat(seat wl.Object) func(int, *wl.Arguments) {
	const hasPointer, hasKeyboard, seatGetPointer, shapesGetPointer = 1, 2, 0, 1
	had := 0
	return func(_ int, args *wl.Arguments) {
		has := args.Number()
		if has&^had&hasKeyboard != 0 {
			w.keyboard.seats = append(w.keyboard.seats, seat)
		}
		if has&^had&hasPointer != 0 {
			var cursor wl.Object
			id := w.Create(func(opcode int, args *wl.Arguments) { w.onPointer(cursor, opcode, args) })
			w.Request(seat, seatGetPointer, id)
			if shapes := w.globals["wp_cursor_shape_manager_v1"]; shapes != 0 {
				cursor = w.Create(nil)
				w.Request(shapes, shapesGetPointer, cursor, id)
			}
		}
		had = has
	}
}

func (w *wayland) onPointer(cursor wl.Object, opcode int, args *wl.Arguments) {
	const enter, leave, motion, button, axis = 0, 1, 2, 3, 4
	const setShape, arrow, leftButton, rightButton, pressed = 1, 1, 0x110, 0x111, 1
	p := &w.pointer
	switch opcode {
	case enter:
		if serial := args.Number(); cursor != 0 {
			w.Request(cursor, setShape, serial, arrow)
		}
		args.Skip(1)
		p.x, p.y = args.Fixed(), args.Fixed()
		p.moved = p.moved || time.Since(p.reshaped) > settleTime
	case motion:
		args.Skip(1)
		x, y := args.Fixed(), args.Fixed()
		p.x, p.y, p.moved = x, y, p.moved || x != p.x || y != p.y
	case leave:
		w.send(Event{Kind: Leave})
		return
	case button:
		args.Skip(2)
		kind, known := map[int]Kind{leftButton: Click, rightButton: RightClick}[args.Number()]
		if state := args.Number(); known && state == pressed {
			w.send(Event{Kind: kind, X: p.x, Y: p.y})
		}
		return
	case axis:
		const vertical, unitsPerNotch = 0, 15
		if args.Skip(1); args.Number() == vertical {
			w.scroll(w.events, args.Fixed()*linesPerNotch/unitsPerNotch)
		}
		return
	default:
		return
	}
	if p.moved {
		w.send(Event{Kind: Move, X: p.x, Y: p.y})
	}
}
