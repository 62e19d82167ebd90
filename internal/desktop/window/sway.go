package window

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strconv"

	"agentlight/internal/subprocess"
	"agentlight/internal/text"
)

// sway speaks the protocol of sway-ipc(7).
type sway struct{ socket string }

const (
	swayMagic                            = "i3-ipc"
	swayCommand, swaySubscribe, swayTree = 0, 2, 4
)

func swayMessage(kind uint32, payload string) []byte {
	message := binary.NativeEndian.AppendUint32([]byte(swayMagic), uint32(len(payload)))
	return append(binary.NativeEndian.AppendUint32(message, kind), payload...)
}

func readSway(r io.Reader) ([]byte, error) {
	head := make([]byte, len(swayMagic)+8)
	if _, err := io.ReadFull(r, head); err != nil {
		return nil, err
	}
	size := binary.NativeEndian.Uint32(head[len(swayMagic):])
	if string(head[:len(swayMagic)]) != swayMagic || size > subprocess.MaxAnswer {
		return nil, errors.New("the answer is not sway's, or is too large")
	}
	payload := make([]byte, size)
	_, err := io.ReadFull(r, payload)
	return payload, err
}

func (s sway) call(ctx context.Context, kind uint32, payload string, into any) error {
	answer, err := subprocess.AskSocket(ctx, s.socket, swayMessage(kind, payload), readSway)
	if err == nil {
		err = json.Unmarshal(answer, into)
	}
	if err != nil {
		return fmt.Errorf("sway: %w", err)
	}
	return nil
}

type swayNode struct {
	ID       int64
	PID      int
	Name     string
	Focused  bool
	Fills    int    `json:"fullscreen_mode"`
	Window   uint64 // under XWayland
	Nodes    []swayNode
	Floating []swayNode `json:"floating_nodes"`
}

func (n swayNode) windows() (found []Window) {
	if n.PID != 0 {
		found = append(found, Window{ID: strconv.FormatInt(n.ID, 10), Native: n.Window, PID: n.PID, Title: n.Name, Active: n.Focused, FullScreen: n.Fills != 0})
	}
	for _, child := range slices.Concat(n.Nodes, n.Floating) {
		found = append(found, child.windows()...)
	}
	return found
}

func (s sway) Windows(ctx context.Context) ([]Window, error) {
	var tree swayNode
	err := s.call(ctx, swayTree, "", &tree)
	return tree.windows(), err
}

func (s sway) Activate(ctx context.Context, w Window) error {
	var results []struct {
		Success bool
		Error   string
	}
	err := s.call(ctx, swayCommand, "[con_id="+w.ID+"] focus", &results)
	if err == nil && len(results) > 0 && !results[0].Success {
		return errors.New("sway: " + text.Clean(results[0].Error, 200))
	}
	return err
}

func (s sway) Watch(ctx context.Context, changed func(FocusChange)) error {
	return listen(ctx, s.socket, func(conn net.Conn) error {
		if _, err := conn.Write(swayMessage(swaySubscribe, `["window"]`)); err != nil {
			return err
		}
		for {
			payload, err := readSway(conn)
			if err != nil {
				return err
			}
			var event struct {
				Success   bool // the answer to the subscription
				Change    string
				Container struct{ Focused bool }
			}
			_ = json.Unmarshal(payload, &event)
			switch {
			case event.Success, event.Change == "focus":
				changed(FocusMoved)
			case event.Change == "title" && event.Container.Focused:
				changed(Retitled)
			}
		}
	})
}

// listen lends read a connection that closes when ctx ends.
func listen(ctx context.Context, socket string, read func(net.Conn) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	conn, err := new(net.Dialer).DialContext(ctx, "unix", socket)
	if err != nil {
		return err
	}
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	return read(conn)
}
