package hotkey

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"

	"agentlight/internal/appkit"
)

// carbon has the one hotkey of macOS that needs no permission. It is for the main thread.
var carbon struct {
	target         func() uintptr
	installHandler func(target, handler uintptr, count uint, kinds *[2]uint32, data uintptr, installed *uintptr) int32
	register       func(code, modifiers uint32, id uint64, target uintptr, options uint32, registered *uintptr) int32
	unregister     func(registered uintptr) int32

	copyLayout   func() uintptr
	property     func(source, name uintptr) uintptr
	bytesOf      func(data uintptr) uintptr
	release      func(object uintptr)
	keyboardType func() uint8
	translate    func(layout uintptr, code, action uint16, modifiers, keyboard, options uint32, deadKeys *uint32, room uint, length *uint, text *[4]uint16) int32

	layoutProperty uintptr
	pressed        func()
}

var loadCarbon = sync.OnceValue(func() error {
	c := &carbon
	err := appkit.Bind("Carbon", map[string]any{
		"GetApplicationEventTarget": &c.target, "InstallEventHandler": &c.installHandler,
		"RegisterEventHotKey": &c.register, "UnregisterEventHotKey": &c.unregister,
		"TISCopyCurrentASCIICapableKeyboardLayoutInputSource": &c.copyLayout, "TISGetInputSourceProperty": &c.property,
		"CFDataGetBytePtr": &c.bytesOf, "CFRelease": &c.release, "LMGetKbdType": &c.keyboardType, "UCKeyTranslate": &c.translate,
	})
	if err != nil {
		return err
	}
	constant, err := purego.Dlsym(purego.RTLD_DEFAULT, "kTISPropertyUnicodeKeyLayoutData")
	if err != nil {
		return err
	}
	c.layoutProperty = **(**uintptr)(unsafe.Pointer(&constant))
	const keyboardClass, hotkeyPressed = 'k'<<24 | 'e'<<16 | 'y'<<8 | 'b', 5
	handler := purego.NewCallback(func(_, _, _ uintptr) uintptr { c.pressed(); return 0 })
	return failure(c.installHandler(c.target(), handler, 1, &[2]uint32{keyboardClass, hotkeyPressed}, 0, nil))
})

func failure(status int32) error {
	const exists = -9878
	switch status {
	case 0:
		return nil
	case exists:
		return errTaken
	}
	return fmt.Errorf("macOS refuses it with error %d", status)
}

func hold(ctx context.Context, b binding) error {
	var registered uintptr
	refusal := make(chan error, 1)
	if err := appkit.OnMain(func() { refusal <- b.register(&registered) }); err != nil {
		return err
	} else if err := <-refusal; err != nil {
		return err
	}
	b.report(nil)
	<-ctx.Done()
	return appkit.OnMain(func() { carbon.unregister(registered) })
}

func (b binding) register(registered *uintptr) error {
	if err := loadCarbon(); err != nil {
		return err
	}
	code, err := b.keycode()
	if err != nil {
		return err
	}
	const control, option, shift, command, exclusive = 1 << 12, 1 << 11, 1 << 9, 1 << 8, 1
	const id = 1<<32 | 'a'<<24 | 'g'<<16 | 'l'<<8 | 't' // an EventHotKeyID, which travels as one word
	carbon.pressed = b.pressed
	return failure(carbon.register(code, b.mask(control, option, shift, command), id, carbon.target(), exclusive, registered))
}

// keycode finds the key in the user's layout, since Carbon knows keys only by their place.
func (b binding) keycode() (uint32, error) {
	if number := b.Function(); number > 0 {
		return []uint32{122, 120, 99, 118, 96, 97, 98, 100, 101, 109, 103, 111}[number-1], nil
	}
	errNoLayout := errors.New("macOS does not tell the keyboard's layout")
	source := carbon.copyLayout()
	if source == 0 {
		return 0, errNoLayout
	}
	defer carbon.release(source)
	layout := carbon.property(source, carbon.layoutProperty)
	if layout == 0 {
		return 0, errNoLayout
	}
	const display, noDeadKeys, shifted, keysBeforeKeypad = 3, 1, 2, 51
	for _, modifiers := range []uint32{0, shifted} { // French has its digits on Shift
		for code := range uint16(keysBeforeKeypad) {
			var deadKeys uint32
			var length uint
			var text [4]uint16
			status := carbon.translate(carbon.bytesOf(layout), code, display, modifiers, uint32(carbon.keyboardType()), noDeadKeys, &deadKeys, uint(len(text)), &length, &text)
			if status == 0 && length == 1 && text[0] == uint16(b.Character()) {
				return uint32(code), nil
			}
		}
	}
	return 0, errNotInLayout
}
