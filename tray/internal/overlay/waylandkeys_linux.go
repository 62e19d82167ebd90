package overlay

import (
	"errors"
	"io"
	"time"

	wl "agentlight/internal/wayland"
)

const (
	layerSetKeyboardInteractivity = 4
	// keyboardWait is how long the compositor may take to hand the keyboard over.
	keyboardWait = 2 * time.Second
	// largestKeymap is many times the size of one with four layouts.
	largestKeymap = 4 << 20
)

// waylandKeyboard is asked for only when it is needed, so that a pill never reads a keymap.
type waylandKeyboard struct {
	seats   []wl.Object   // those with a keyboard that has not been asked for yet
	entered chan struct{} // not nil while TakeKeyboard waits
	held    bool
}

func (w *wayland) TakeKeyboard() error {
	const seatGetKeyboard, exclusive = 1, 1
	k, entered := &w.keyboard, make(chan struct{})
	w.mu.Lock()
	if k.held {
		w.mu.Unlock()
		return nil
	}
	for _, seat := range k.seats {
		w.Request(seat, seatGetKeyboard, w.Create(w.onKeyboard()))
	}
	k.seats, k.entered = nil, entered
	err := w.setInteractivity(exclusive)
	w.mu.Unlock()
	if err != nil {
		return err
	}
	select {
	case <-entered:
		return nil
	case <-time.After(keyboardWait):
		w.ReleaseKeyboard()
		return errors.New("the compositor keeps the keyboard")
	}
}

func (w *wayland) ReleaseKeyboard() {
	const none = 0
	w.mu.Lock()
	defer w.mu.Unlock()
	w.keyboard.held, w.keyboard.entered = false, nil
	_ = w.setInteractivity(none) // listen reports a broken connection
}

func (w *wayland) setInteractivity(mode int) error {
	w.Request(w.layer, layerSetKeyboardInteractivity, mode)
	w.Request(w.surface, surfaceCommit)
	return w.Flush()
}

// onKeyboard hears no repeats, which Wayland leaves to the client, and no press of a key that was down at the start.
func (w *wayland) onKeyboard() func(int, *wl.Arguments) {
	const newKeymap, enter, leave, key, modifiers = 0, 1, 2, 3, 4
	const pressed, shiftMask, evdevToX = 1, 1, 8
	var (
		keys   keymap
		layout int
		shift  bool
	)
	return func(opcode int, args *wl.Arguments) {
		switch k := &w.keyboard; opcode {
		case newKeymap:
			if file := w.TakeFile(); file != nil {
				text, _ := io.ReadAll(io.NewSectionReader(file, 0, largestKeymap)) // other clients share its offset
				keys = parseKeymap(string(text))
				_ = file.Close()
			}
		case enter:
			if k.entered != nil {
				close(k.entered)
				k.held, k.entered = true, nil
			}
		case leave:
			if w.armed = 0; k.held {
				k.held = false
				w.send(Event{Kind: KeyboardLost})
			}
		case key:
			args.Skip(2)
			if meaning := keys.key(args.Number()+evdevToX, layout); args.Number() == pressed {
				w.keyDown(w.events, meaning, shift, false)
			} else {
				w.keyUp(w.events, meaning)
			}
		case modifiers:
			args.Skip(1)
			held, latched := args.Number(), args.Number() // sticky keys latch
			shift = (held|latched)&shiftMask != 0
			args.Skip(1)
			layout = args.Number()
		}
	}
}
