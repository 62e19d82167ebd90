//go:build !darwin && !windows

package hotkey

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"agentlight/internal/desktop/internal/xserver"
)

func holdOnX11(ctx context.Context, b binding) error {
	_, err := xserver.With(ctx, os.Getenv("DISPLAY"), func(conn *xgb.Conn, root xproto.Window) (struct{}, error) {
		code := b.keycode(conn)
		b.report(b.grab(conn, root, code))
		var releasedAt xproto.Timestamp
		for {
			event, err := conn.WaitForEvent()
			switch e := event.(type) {
			case xproto.KeyReleaseEvent:
				releasedAt = e.Time
			case xproto.KeyPressEvent:
				if e.Detail == code && e.Time != releasedAt { // a held key repeats as a release and a press with one time
					b.pressed()
				}
			case xproto.MappingNotifyEvent:
				if moved := b.keycode(conn); moved != code {
					code = moved
					b.report(b.grab(conn, root, code))
				}
			case nil:
				if err == nil {
					return struct{}{}, errors.New("the X server hung up")
				}
			}
		}
	})
	return err
}

// keycode finds the key in the first of the user's layouts that has it. It is 0 if none has.
func (b binding) keycode(conn *xgb.Conn) xproto.Keycode {
	const f1 = 0xffbe
	keysym := xproto.Keysym(b.Character())
	if b.Function() > 0 {
		keysym = xproto.Keysym(b.code(f1))
	}
	setup := xproto.Setup(conn)
	mapping, err := xproto.GetKeyboardMapping(conn, setup.MinKeycode, byte(setup.MaxKeycode-setup.MinKeycode+1)).Reply()
	if err != nil {
		return 0
	}
	keys := slices.Collect(slices.Chunk(mapping.Keysyms, int(mapping.KeysymsPerKeycode)))
	for column := range int(mapping.KeysymsPerKeycode) {
		if i := slices.IndexFunc(keys, func(meanings []xproto.Keysym) bool { return meanings[column] == keysym }); i >= 0 {
			return setup.MinKeycode + xproto.Keycode(i)
		}
	}
	return 0
}

// grab replaces whatever the connection has grabbed. Caps Lock and Num Lock count as modifiers, so it takes four grabs.
func (b binding) grab(conn *xgb.Conn, root xproto.Window, code xproto.Keycode) error {
	const capsLock, numLock = xproto.ModMaskLock, xproto.ModMask2
	xproto.UngrabKey(conn, xproto.GrabAny, root, xproto.ModMaskAny)
	if code == 0 {
		return errNotInLayout
	}
	modifiers := uint16(b.mask(xproto.ModMaskControl, xproto.ModMask1, xproto.ModMaskShift, xproto.ModMask4))
	for _, locks := range []uint16{0, capsLock, numLock, capsLock | numLock} {
		if err := xproto.GrabKeyChecked(conn, false, root, modifiers|locks, code, xproto.GrabModeAsync, xproto.GrabModeAsync).Check(); err != nil {
			xproto.UngrabKey(conn, xproto.GrabAny, root, xproto.ModMaskAny)
			if _, taken := errors.AsType[xproto.AccessError](err); taken {
				return errTaken
			}
			return err
		}
	}
	return nil
}
