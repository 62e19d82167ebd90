package overlay

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

// object is the id of a Wayland object, and 0 for none.
type object uint32

const display object = 1

// wire speaks Wayland's message format. Requests are queued until flush.
type wire struct {
	conn     *net.UnixConn
	in       *bufio.Reader
	out      []byte
	last     object
	handlers map[object]func(opcode int, args *arguments)
}

func dialWayland() (*wire, error) {
	path := os.Getenv("WAYLAND_DISPLAY")
	if !filepath.IsAbs(path) {
		path = filepath.Join(os.Getenv("XDG_RUNTIME_DIR"), path)
	}
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: path, Net: "unix"})
	if err != nil {
		return nil, err
	}
	return &wire{conn: conn, in: bufio.NewReader(conn), last: display, handlers: map[object]func(int, *arguments){}}, nil
}

// create returns a new id, which the next request must introduce. handler may be nil.
func (w *wire) create(handler func(opcode int, args *arguments)) object {
	w.last++
	if handler != nil {
		w.handlers[w.last] = handler
	}
	return w.last
}

// request queues a message whose arguments are of type int, object or string.
func (w *wire) request(to object, opcode int, args ...any) {
	var body []byte
	for _, arg := range args {
		switch arg := arg.(type) {
		case int:
			body = binary.NativeEndian.AppendUint32(body, uint32(arg))
		case object:
			body = binary.NativeEndian.AppendUint32(body, uint32(arg))
		case string:
			body = binary.NativeEndian.AppendUint32(body, uint32(len(arg)+1))
			body = append(append(body, arg...), make([]byte, 4-len(arg)%4)...)
		}
	}
	w.out = binary.NativeEndian.AppendUint32(w.out, uint32(to))
	w.out = binary.NativeEndian.AppendUint32(w.out, uint32((8+len(body))<<16|opcode))
	w.out = append(w.out, body...)
}

// flush sends the queued requests, with the descriptors that they refer to.
func (w *wire) flush(fds ...int) error {
	if len(w.out) == 0 {
		return nil
	}
	var rights []byte
	if len(fds) > 0 {
		rights = unix.UnixRights(fds...)
	}
	_, _, err := w.conn.WriteMsgUnix(w.out, rights, nil)
	w.out = w.out[:0]
	return err
}

// message is one event from the compositor.
type message struct {
	from   object
	opcode int
	args   arguments
}

func readMessage(r io.Reader) (message, error) {
	head := make(arguments, 8)
	if _, err := io.ReadFull(r, head); err != nil {
		return message{}, err
	}
	from, word := object(head.number()), uint32(head.number())
	if word>>16 < 8 {
		return message{}, errors.New("the compositor sent a broken message")
	}
	m := message{from, int(word & 0xffff), make(arguments, word>>16-8)}
	_, err := io.ReadFull(r, m.args)
	return m, err
}

// dispatch hands an event to its object, and returns a protocol error as such.
func (w *wire) dispatch(m message) error {
	const fatal, deleted = 0, 1
	switch handler := w.handlers[m.from]; {
	case m.from == display && m.opcode == fatal:
		m.args.skip(2)
		return errors.New("the compositor objects: " + m.args.text())
	case m.from == display && m.opcode == deleted:
		delete(w.handlers, object(m.args.number()))
	case handler != nil:
		handler(m.opcode, &m.args)
	}
	return nil
}

// roundTrip handles events until the compositor has answered all that was asked.
func (w *wire) roundTrip() error {
	const sync = 0
	callback := w.create(func(int, *arguments) {})
	w.request(display, sync, callback)
	err := w.flush()
	for err == nil && w.handlers[callback] != nil { // until its id is given back
		var m message
		m, err = readMessage(w.in)
		if err == nil {
			err = w.dispatch(m)
		}
	}
	return err
}

// arguments are read from the front. Past the end they are zero.
type arguments []byte

func (a *arguments) number() int {
	if len(*a) < 4 {
		return 0
	}
	n := int32(binary.NativeEndian.Uint32(*a))
	*a = (*a)[4:]
	return int(n)
}

func (a *arguments) skip(numbers int) { *a = (*a)[min(4*numbers, len(*a)):] }

func (a *arguments) fixed() float64 { return float64(a.number()) / 256 }

func (a *arguments) text() string {
	size := min(max(a.number(), 0), len(*a))
	text := strings.TrimRight(string((*a)[:size]), "\x00")
	a.skip((size + 3) / 4)
	return text
}
