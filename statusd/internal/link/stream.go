package link

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"sync"
	"time"
)

// Between two machines there is only one stream of bytes, such as ssh's. HTTP/2 lets the watch,
// cards and actions share it. Only the caller can begin an exchange.

// Greeting is the line with which a host says that it will speak HTTP/2 from here on.
const Greeting = `{"agentlight_link":1}`

func onlyHTTP2() *http.Protocols {
	protocols := new(http.Protocols)
	protocols.SetUnencryptedHTTP2(true)
	return protocols
}

// ServeStream greets the caller, and serves it until its input or ctx ends.
func ServeStream(ctx context.Context, in io.Reader, out io.Writer, service Service) error {
	if _, err := io.WriteString(out, "\n"+Greeting+"\n"); err != nil { // a login script may have left its line open
		return err
	}
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	listener := &oneConnection{done: ctx.Done(), conn: stream{in, out, hangUp}}
	defer serve(ctx, listener, onlyHTTP2(), func(net.Conn) Service { return service })()
	<-ctx.Done()
	return nil
}

// NewStreamClient returns the client of a host that has sent its Greeting. It calls hangUp when the stream is of no more use.
func NewStreamClient(in io.Reader, out io.Writer, hangUp func()) *Client {
	var dialled sync.Mutex
	return newClient(onlyHTTP2(), maxFarReply, func(context.Context) (net.Conn, error) {
		if !dialled.TryLock() {
			return nil, net.ErrClosed
		}
		return stream{in, impatientWriter{out, hangUp}, hangUp}, nil
	})
}

// writeWait is how long a host may leave its input unread.
const writeWait = 30 * time.Second

// impatientWriter hangs up on a write that stalls. All calls share the stream, and no call's own limit ends a write.
type impatientWriter struct {
	to     io.Writer
	hangUp func()
}

func (w impatientWriter) Write(p []byte) (int, error) {
	defer time.AfterFunc(writeWait, w.hangUp).Stop()
	return w.to.Write(p)
}

// stream is a connection with no address and no deadlines. Each call has a limit of its own.
type stream struct {
	io.Reader
	io.Writer
	hangUp func()
}

func (s stream) Close() error                   { s.hangUp(); return nil }
func (stream) LocalAddr() net.Addr              { return &net.UnixAddr{} }
func (stream) RemoteAddr() net.Addr             { return &net.UnixAddr{} }
func (stream) SetDeadline(time.Time) error      { return nil }
func (stream) SetReadDeadline(time.Time) error  { return nil }
func (stream) SetWriteDeadline(time.Time) error { return nil }

// oneConnection is a listener that accepts a single connection.
type oneConnection struct {
	conn net.Conn
	done <-chan struct{}
}

func (l *oneConnection) Accept() (conn net.Conn, err error) {
	if conn, l.conn = l.conn, nil; conn == nil {
		<-l.done
		err = errors.New("the stream has ended")
	}
	return conn, err
}

func (*oneConnection) Close() error   { return nil }
func (*oneConnection) Addr() net.Addr { return &net.UnixAddr{} }
