// Package xserver lends a connection to an X server.
package xserver

import (
	"context"
	"fmt"
	"io"
	"sync"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// xgb prints a line whenever there is no Xauthority file.
var quietXgb = sync.OnceFunc(func() { xgb.Logger.SetOutput(io.Discard) })

// With runs use on a new connection, and gives it the root window. xgb has no deadlines, so a server that
// hangs is left to a goroutine.
func With[T any](ctx context.Context, display string, use func(*xgb.Conn, xproto.Window) (T, error)) (T, error) {
	quietXgb()
	type result struct {
		value T
		err   error
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	done := make(chan result, 1)
	go func() {
		var r result
		defer func() {
			if fault := recover(); fault != nil { // xgb trusts the lengths in a reply
				r.err = fmt.Errorf("%v", fault)
			}
			done <- r
		}()
		var conn *xgb.Conn
		conn, r.err = xgb.NewConnDisplay(display)
		if r.err != nil {
			return
		}
		context.AfterFunc(ctx, conn.Close)
		r.value, r.err = use(conn, xproto.Setup(conn).DefaultScreen(conn).Root)
	}()
	var r result
	select {
	case r = <-done:
	case <-ctx.Done():
		r.err = ctx.Err()
	}
	if r.err != nil {
		r.err = fmt.Errorf("display %s: %w", display, r.err)
	}
	return r.value, r.err
}
