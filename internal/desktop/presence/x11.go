package presence

import (
	"context"
	"encoding/binary"
	"io"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"agentlight/internal/desktop/internal/xserver"
)

// extensionEvent is any event of an X extension. Which one it was does not matter here.
type extensionEvent []byte

func (e extensionEvent) Bytes() []byte  { return e }
func (e extensionEvent) String() string { return "an extension's event" }

// xgb drops events that are not in its table, which every connection reads without a lock.
func init() {
	const firstOfExtensions, lastOfExtensions = 64, 127
	for code := firstOfExtensions; code <= lastOfExtensions; code++ {
		xgb.NewEventFuncs[code] = func(event []byte) xgb.Event { return extensionEvent(event) }
	}
}

// xextension sends an extension's requests, whose arguments are all whole words. xgb has no SYNC.
type xextension struct {
	conn   *xgb.Conn
	opcode byte
}

func extension(conn *xgb.Conn, name string) (xextension, error) {
	reply, err := xproto.QueryExtension(conn, uint16(len(name)), name).Reply()
	if err != nil || reply == nil || !reply.Present {
		return xextension{}, errNoIdleTime
	}
	return xextension{conn, reply.MajorOpcode}, nil
}

func (x xextension) send(request byte, hasReply bool, words ...uint32) *xgb.Cookie {
	message := binary.LittleEndian.AppendUint16([]byte{x.opcode, request}, uint16(1+len(words)))
	for _, word := range words {
		message = binary.LittleEndian.AppendUint32(message, word)
	}
	cookie := x.conn.NewCookie(true, hasReply)
	x.conn.NewRequest(message, cookie)
	return cookie
}

// watchX11Idle also counts a screen that the server has blanked.
func watchX11Idle(ctx context.Context, display string, after time.Duration, tell func(idle bool)) error {
	const queryInfo, selectInput, saverOn = 1, 2, 1
	limit := uint32(after.Milliseconds())
	_, err := xserver.With(ctx, display, func(conn *xgb.Conn, root xproto.Window) (any, error) {
		saver, err := extension(conn, "MIT-SCREEN-SAVER")
		if err == nil {
			err = saver.send(selectInput, false, uint32(root), 1).Check()
		}
		if err == nil && limit > 0 {
			err = setIdleAlarms(conn, limit)
		}
		if err != nil {
			return nil, err
		}
		for {
			info, err := saver.send(queryInfo, true, uint32(root)).Reply()
			if err != nil {
				return nil, err
			}
			tell(info[1] == saverOn || limit > 0 && xgb.Get32(info[16:]) >= limit)
			if event, err := conn.WaitForEvent(); event == nil && err == nil {
				return nil, io.EOF
			}
		}
	})
	return err
}

// setIdleAlarms asks for an event whenever the idle time passes the limit, either way.
func setIdleAlarms(conn *xgb.Conn, limit uint32) error {
	const initialize, listCounters, createAlarm, version = 0, 1, 8, 3 | 1<<8
	sync, err := extension(conn, "SYNC")
	if err != nil {
		return err
	}
	if _, err := sync.send(initialize, true, version).Reply(); err != nil {
		return err
	}
	reply, err := sync.send(listCounters, true).Reply()
	if err != nil {
		return err
	}
	counter, found := counterNamed(reply[32:], "IDLETIME")
	if !found {
		return errNoIdleTime
	}
	const rising, falling, everyField, absolute = 0, 1, 0x3f, 0
	for _, direction := range []uint32{rising, falling} {
		alarm, err := conn.NewId()
		if err == nil { // the limit and the step are 64 bits each, the high word first
			err = sync.send(createAlarm, false, alarm, everyField, counter, absolute, 0, limit, direction, 0, 0, 1).Check()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// counterNamed searches a list whose entries are an id, a resolution and a name with its length.
func counterNamed(list []byte, name string) (id uint32, found bool) {
	const head = 14
	for len(list) >= head {
		end := min(head+int(xgb.Get16(list[12:])), len(list))
		if string(list[head:end]) == name {
			return xgb.Get32(list), true
		}
		list = list[min(xgb.Pad(end), len(list)):]
	}
	return 0, false
}
