package overlay

import (
	"image"
	"time"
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

func (w *wayland) onSeat(seat object) func(int, *arguments) {
	const hasPointer, seatGetPointer, shapesGetPointer = 1, 0, 1
	had := false
	return func(_ int, args *arguments) {
		has := args.number()&hasPointer != 0
		if has && !had {
			var cursor object
			id := w.create(func(opcode int, args *arguments) { w.onPointer(cursor, opcode, args) })
			w.request(seat, seatGetPointer, id)
			if shapes := w.globals["wp_cursor_shape_manager_v1"]; shapes != 0 {
				cursor = w.create(nil)
				w.request(shapes, shapesGetPointer, cursor, id)
			}
		}
		had = has
	}
}

func (w *wayland) onPointer(cursor object, opcode int, args *arguments) {
	const enter, leave, motion, button = 0, 1, 2, 3
	const setShape, arrow, leftButton, rightButton, pressed = 1, 1, 0x110, 0x111, 1
	p := &w.pointer
	switch opcode {
	case enter:
		if serial := args.number(); cursor != 0 {
			w.request(cursor, setShape, serial, arrow)
		}
		args.skip(1)
		p.x, p.y = args.fixed(), args.fixed()
		p.moved = p.moved || time.Since(p.reshaped) > settleTime
	case motion:
		args.skip(1)
		x, y := args.fixed(), args.fixed()
		p.x, p.y, p.moved = x, y, p.moved || x != p.x || y != p.y
	case leave:
		w.send(Event{Kind: Leave})
		return
	case button:
		args.skip(2)
		kind, known := map[int]Kind{leftButton: Click, rightButton: RightClick}[int(args.number())]
		if state := args.number(); known && state == pressed {
			w.send(Event{Kind: kind, X: p.x, Y: p.y})
		}
		return
	default:
		return
	}
	if p.moved {
		w.send(Event{Kind: Move, X: p.x, Y: p.y})
	}
}
