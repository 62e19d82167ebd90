//go:build darwin || windows

package notify

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"image/png"
	"io"
	"slices"
	"sync"
	"time"

	"agentlight/internal/advice"
	"agentlight/internal/desktop"
	"agentlight/internal/desktop/helper"
	"agentlight/internal/desktop/presence"
)

const (
	centreWait = 8 * time.Second
	// centreLinger is how long the helper stays with no click to wait for.
	centreLinger = 20 * time.Second
)

var errUndecided = advice.New("the system has not been told whether agentlight may notify", "run `agentlight notify test` and answer its question")

// Notifier is the system's notification centre, reached through a helper process.
// Where that fails, beeep shows the message, with no click and no withdrawal. The
// zero value is ready for use.
type Notifier struct {
	shown sync.Map // the ids of those with a key
}

func noteID(key string) string {
	sum := sha256.Sum256([]byte(key))
	return hex.EncodeToString(sum[:8]) // older Windows takes 16 characters
}

// show leaves what is already shown as it is: these systems put only what arrives meanwhile on a lock screen.
func (d *Notifier) show(m Notification) error {
	m = m.asSeen(presence.ScreenLocked(context.Background()))
	if !desktop.HasDisplay() {
		return desktop.ErrNoDisplay
	}
	n := note{ID: noteID(cmp.Or(m.Key, rand.Text())), Title: m.Title, Body: m.Body, Sound: m.Sound, Sticky: m.Sticky, Clickable: len(m.Actions) > 0}
	if encoded := new(bytes.Buffer); m.Icon != nil && png.Encode(encoded, m.Icon) == nil {
		n.Icon = encoded.Bytes()
	}
	reply, err := theCentre.ask(centreRequest{Post: &n})
	// The system's question is never raised here: it would come when nobody looks, and count as refused.
	if err != nil || reply.Permission == undecided {
		return showPlainly(n)
	}
	if err := reply.Permission.err(); err != nil {
		return err
	}
	if m.Key != "" {
		d.shown.Store(n.ID, true)
	}
	theCentre.onClick(n.ID, m.Actions)
	return nil
}

func (p permission) err() error {
	return map[permission]error{undecided: errUndecided, refused: ErrRefused}[p]
}

// Withdraw takes the message with that key off the screen, and reports whether it was shown.
func (d *Notifier) Withdraw(key string) bool { return d.withdraw(noteID(key)) }

func (d *Notifier) withdraw(id string) bool {
	if _, shown := d.shown.LoadAndDelete(id); !shown {
		return false
	}
	theCentre.onClick(id, nil)
	_, err := theCentre.ask(centreRequest{Remove: id})
	return err == nil
}

// Close withdraws the messages that offer actions, which nobody would answer any more.
func (d *Notifier) Close() {
	for id := range d.shown.Range {
		if _, clickable := theCentre.clicks.Load(id); clickable {
			d.withdraw(id.(string))
		}
	}
}

// theCentre serves all Notifiers, since macOS tells a click to only one process of an application.
var theCentre centreClient

// centreClient is the parent's end. The helper runs only while there is work or a click to wait for.
type centreClient struct {
	clicks sync.Map // by id, the func() that a click runs

	mu       sync.Mutex
	requests io.WriteCloser // nil while there is no helper
	replies  <-chan centreReply
	kill     func()
	linger   *time.Timer
	refusal  func(refused bool)
}

func (c *centreClient) onClick(id string, actions []Action) {
	if len(actions) > 0 {
		c.clicks.Store(id, actions[0].Do)
	} else {
		c.clicks.Delete(id)
	}
}

func (c *centreClient) ask(request centreRequest) (centreReply, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	select {
	case <-c.replies: // it has ended since the last request
		c.stop()
	default:
	}
	if c.requests == nil {
		if err := c.start(); err != nil {
			return centreReply{}, err
		}
	}
	defer time.AfterFunc(centreWait, c.kill).Stop()
	_ = json.NewEncoder(c.requests).Encode(request) // a helper that has ended gives no reply
	reply, answered := <-c.replies
	c.linger.Reset(centreLinger)
	if !answered {
		c.stop()
		return reply, errors.New("the helper for notifications ended without an answer")
	} else if reply.Failure != "" {
		return reply, errors.New(reply.Failure)
	}
	if request.Remove == "" && c.refusal != nil {
		c.refusal(reply.Permission == refused)
	}
	return reply, nil
}

func (c *centreClient) start() error {
	ctx, kill := context.WithCancel(context.Background())
	c.kill = kill
	process, err := helper.Command(ctx, centreHelper)
	if err != nil {
		return err
	}
	in, inErr := process.StdinPipe()
	out, outErr := process.StdoutPipe()
	err = errors.Join(inErr, outErr)
	if err == nil {
		err = process.Start()
	}
	if err != nil {
		return fmt.Errorf("cannot start the helper for notifications: %w", err)
	}
	replies := make(chan centreReply, 1)
	go func() {
		c.listen(json.NewDecoder(out), replies)
		close(replies)
		kill()
		_ = process.Wait()
	}()
	c.requests, c.replies, c.linger = in, replies, time.AfterFunc(centreLinger, c.stopIfIdle)
	return nil
}

func (c *centreClient) listen(from *json.Decoder, replies chan<- centreReply) {
	for {
		var reply centreReply
		if from.Decode(&reply) != nil {
			return
		}
		if reply.Clicked == "" {
			replies <- reply
		} else if click, known := c.clicks.LoadAndDelete(reply.Clicked); known {
			go click.(func())()
			time.AfterFunc(centreLinger, c.stopIfIdle)
		}
	}
}

func (c *centreClient) stopIfIdle() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for range c.clicks.Range {
		return
	}
	c.stop()
}

func (c *centreClient) stop() {
	if c.requests != nil {
		_ = c.requests.Close()
		c.linger.Stop()
		time.AfterFunc(centreWait, c.kill)
	}
	c.requests, c.replies = nil, nil
}

// Trouble says why notifications will not come as they should, or is nil. It asks the user nothing.
func Trouble() error {
	reply, err := theCentre.ask(centreRequest{})
	if err != nil {
		return advice.With(fmt.Errorf("notifications come without a click and are not withdrawn (%w)", err), centreCure)
	}
	return reply.Permission.err()
}

// Try shows a notification and takes it back, and reports each step.
func Try(ctx context.Context, m Notification, report func(step string, err error)) {
	if !desktop.HasDisplay() {
		report("delivery", desktop.NotAllowed("there is no display"))
		return
	}
	if !IsRegistered() {
		defer func() { _ = Unregister() }()
	}
	reply, err := theCentre.ask(centreRequest{})
	switch {
	case err != nil && reply.Failure == errNoCentre.Error():
		err = desktop.NotAllowed(reply.Failure)
	case err == nil && reply.Permission != granted:
		err = desktop.NotAllowed(reply.Permission.err().Error())
	}
	report("permission", err)
	if err != nil {
		return
	}
	listed := func(wanted bool, otherwise string) error {
		return eventually(ctx, otherwise, func() bool {
			now, err := theCentre.ask(centreRequest{})
			return err == nil && slices.Contains(now.Listed, noteID(m.Key)) == wanted
		})
	}
	var notifier Notifier
	err = notifier.Show(m)
	if err == nil {
		err = listed(true, "the system does not list it under our name")
	}
	report("delivery", err)
	notifier.Withdraw(m.Key)
	if err == nil {
		report("withdrawal", listed(false, "the system still lists it"))
	}
}
