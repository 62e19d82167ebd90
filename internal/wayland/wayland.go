//go:build unix

// Package wayland speaks the wire format of the Wayland protocol.
package wayland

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

// Object is the id of a Wayland object, and 0 for none.
type Object uint32

// Display is the object that every connection starts with.
const Display Object = 1

// The requests by which globals are found and bound.
const (
	DisplayGetRegistry = 1
	RegistryBind       = 0
)

// Conn speaks Wayland's message format. Requests are queued until Flush.
type Conn struct {
	Socket   *net.UnixConn
	in       *bufio.Reader
	received descriptors
	Queued   []byte
	Last     Object // the newest id
	Handlers map[Object]func(opcode int, args *Arguments)
}

// Dial connects to the compositor that the environment names.
func Dial() (*Conn, error) {
	path := os.Getenv("WAYLAND_DISPLAY")
	if !filepath.IsAbs(path) {
		path = filepath.Join(os.Getenv("XDG_RUNTIME_DIR"), path)
	}
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: path, Net: "unix"})
	if err != nil {
		return nil, err
	}
	w := &Conn{Socket: conn, received: descriptors{from: conn}, Last: Display, Handlers: map[Object]func(int, *Arguments){}}
	w.in = bufio.NewReader(&w.received)
	return w, nil
}

// descriptors reads a socket and keeps the files that come with the bytes.
type descriptors struct {
	from  *net.UnixConn
	files []*os.File
}

func (d *descriptors) Read(into []byte) (int, error) {
	const mostAtOnce = 28 // libwayland's limit
	control := make([]byte, unix.CmsgSpace(4*mostAtOnce))
	n, controlSize, _, _, err := d.from.ReadMsgUnix(into, control)
	if err != nil {
		return 0, err
	}
	messages, _ := unix.ParseSocketControlMessage(control[:controlSize])
	for _, message := range messages {
		fds, _ := unix.ParseUnixRights(&message)
		for _, fd := range fds {
			d.files = append(d.files, os.NewFile(uintptr(fd), "from the compositor"))
		}
	}
	return n, nil
}

// TakeFile returns the file that came with the event being handled, or nil. The caller closes it.
func (w *Conn) TakeFile() (file *os.File) {
	if files := w.received.files; len(files) > 0 {
		file, w.received.files = files[0], files[1:]
	}
	return file
}

// Create returns a new id, which the next request must introduce. handler may be nil.
func (w *Conn) Create(handler func(opcode int, args *Arguments)) Object {
	w.Last++
	if handler != nil {
		w.Handlers[w.Last] = handler
	}
	return w.Last
}

// Request queues a message whose arguments are of type int, Object or string.
func (w *Conn) Request(to Object, opcode int, args ...any) {
	var body []byte
	for _, arg := range args {
		switch arg := arg.(type) {
		case int:
			body = binary.NativeEndian.AppendUint32(body, uint32(arg))
		case Object:
			body = binary.NativeEndian.AppendUint32(body, uint32(arg))
		case string:
			body = binary.NativeEndian.AppendUint32(body, uint32(len(arg)+1))
			body = append(append(body, arg...), make([]byte, 4-len(arg)%4)...)
		}
	}
	w.Queued = binary.NativeEndian.AppendUint32(w.Queued, uint32(to))
	w.Queued = binary.NativeEndian.AppendUint32(w.Queued, uint32((8+len(body))<<16|opcode))
	w.Queued = append(w.Queued, body...)
}

// Flush sends the queued requests, with the descriptors that they refer to.
func (w *Conn) Flush(fds ...int) error {
	if len(w.Queued) == 0 {
		return nil
	}
	var rights []byte
	if len(fds) > 0 {
		rights = unix.UnixRights(fds...)
	}
	_, _, err := w.Socket.WriteMsgUnix(w.Queued, rights, nil)
	w.Queued = w.Queued[:0]
	return err
}

// Message is one event from the compositor.
type Message struct {
	From   Object
	Opcode int
	Args   Arguments
}

// Read waits for the next event.
func (w *Conn) Read() (Message, error) { return ReadMessage(w.in) }

// ReadMessage reads one message from a stream.
func ReadMessage(r io.Reader) (Message, error) {
	head := make(Arguments, 8)
	if _, err := io.ReadFull(r, head); err != nil {
		return Message{}, err
	}
	from, word := Object(head.Number()), uint32(head.Number())
	if word>>16 < 8 {
		return Message{}, errors.New("the compositor sent a broken message")
	}
	m := Message{from, int(word & 0xffff), make(Arguments, word>>16-8)}
	_, err := io.ReadFull(r, m.Args)
	return m, err
}

// Dispatch hands an event to its object, and returns a protocol error as such.
func (w *Conn) Dispatch(m Message) error {
	const fatal, deleted = 0, 1
	switch handler := w.Handlers[m.From]; {
	case m.From == Display && m.Opcode == fatal:
		m.Args.Skip(2)
		return errors.New("the compositor objects: " + m.Args.Text())
	case m.From == Display && m.Opcode == deleted:
		delete(w.Handlers, Object(m.Args.Number()))
	case handler != nil:
		handler(m.Opcode, &m.Args)
	}
	return nil
}

// RoundTrip handles events until the compositor has answered all that was asked.
func (w *Conn) RoundTrip() error {
	const sync = 0
	callback := w.Create(func(int, *Arguments) {})
	w.Request(Display, sync, callback)
	err := w.Flush()
	for err == nil && w.Handlers[callback] != nil { // until its id is given back
		var m Message
		m, err = w.Read()
		if err == nil {
			err = w.Dispatch(m)
		}
	}
	return err
}

// Arguments are read from the front. Past the end they are zero.
type Arguments []byte

// Number takes an integer.
func (a *Arguments) Number() int {
	if len(*a) < 4 {
		return 0
	}
	n := int32(binary.NativeEndian.Uint32(*a))
	*a = (*a)[4:]
	return int(n)
}

// Skip drops so many integers.
func (a *Arguments) Skip(numbers int) { *a = (*a)[min(4*numbers, len(*a)):] }

// Fixed takes a fixed-point number.
func (a *Arguments) Fixed() float64 { return float64(a.Number()) / 256 }

// Text takes a string.
func (a *Arguments) Text() string {
	size := min(max(a.Number(), 0), len(*a))
	text := strings.TrimRight(string((*a)[:size]), "\x00")
	a.Skip((size + 3) / 4)
	return text
}
