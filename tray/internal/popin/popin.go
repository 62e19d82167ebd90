// Package popin runs the pop-in. Each showing is a child process that ends when
// the pill has left: a hidden pop-in costs nothing, memory for large fonts goes
// back to the system, and no failure in a window can reach the tray.
package popin

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"time"

	"agentlight/internal/status"
	"agentlight/internal/text"
	"agentlight/internal/watch"
)

// report is a line from the child.
type report struct {
	Cue       int            `json:",omitempty"` // it has acted on this cue
	Opened    bool           `json:",omitempty"` // the list, which wants its details
	Clicked   string         `json:",omitempty"` // a session's id
	OnPage    bool           `json:",omitempty"` // that session is wanted on the page, and not in its terminal
	Action    *status.Action `json:",omitempty"` // an answer, or a dismissal
	Accepted  bool           `json:",omitempty"` // the offer
	Dismissed bool           `json:",omitempty"`
}

// Controller is the tray's end. Its methods never wait for the child.
type Controller struct {
	Args     []string // what makes this program call Play
	Clicked  func(status.Session)
	OnPage   func(status.Session) // a choice that needs text, while Scene.Page is set
	Act      func(s status.Session, action status.Action) error
	Accepted func() // a click on an offer
	Failed   func(Scene, error)
	// Opened keeps Scene.Cards current until ctx ends, which is when the list has gone.
	Opened func(ctx context.Context)

	mu      sync.Mutex
	scene   Scene
	played  int // the last cue that a child has acted on
	left    func(dismissed bool, err error)
	changed chan struct{} // nil while there is no child
}

// Update keeps what is shown true, and shows nothing by itself.
func (r *Controller) Update(change func(*Scene)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change(&r.scene)
	watch.Wake(r.changed)
}

// Cue changes the scene and brings the pop-in, which goes at the latest when ctx
// ends. Of the functions given as left, the last is called once it has gone.
func (r *Controller) Cue(ctx context.Context, change func(*Scene), left func(dismissed bool, err error)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	before := r.scene
	r.scene.List, r.scene.Keyboard, r.scene.Offer = false, false, ""
	change(&r.scene)
	// The child gets only the newest scene, so a pill must not replace a list that is still on its way.
	if before.List && r.changed != nil && r.played < before.Cue && r.scene.Offer == "" {
		r.scene.List, r.scene.Keyboard = true, r.scene.Keyboard || before.Keyboard
	}
	if left != nil {
		r.left = left
	}
	r.scene.Cue++
	if r.changed == nil {
		r.changed = make(chan struct{}, 1)
		go r.supervise(ctx, r.changed)
	}
	watch.Wake(r.changed)
}

// Scene returns what is shown, or would be.
func (r *Controller) Scene() Scene {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.scene
}

// supervise runs a child, and another if a cue came just as the first was leaving.
func (r *Controller) supervise(ctx context.Context, changed <-chan struct{}) {
	for {
		last, err := r.runChild(ctx, changed)
		r.mu.Lock()
		scene, left := r.scene, r.left
		if err == nil && last.Cue > 0 && last.Cue != scene.Cue {
			watch.Wake(r.changed)
			r.mu.Unlock()
			continue
		}
		r.changed, r.left = nil, nil
		r.mu.Unlock()
		if left != nil {
			left(last.Dismissed, err)
		}
		if err != nil && ctx.Err() == nil {
			r.Failed(scene, err)
		}
		return
	}
}

// runChild returns the last cue that the child acted on, and whether that showing was dismissed.
func (r *Controller) runChild(ctx context.Context, changed <-chan struct{}) (last report, err error) {
	program := "/proc/self/exe" // still this version after an upgrade
	if runtime.GOOS != "linux" {
		program, err = os.Executable()
		if err != nil {
			return last, err
		}
	}
	child := exec.CommandContext(ctx, program, r.Args...)
	child.Args[0], child.SysProcAttr = os.Args[0], detached()
	var complaint bytes.Buffer
	child.Stderr = &complaint
	in, err := child.StdinPipe()
	if err != nil {
		return last, err
	}
	out, err := child.StdoutPipe()
	if err == nil {
		err = child.Start()
	}
	if err != nil {
		return last, err
	}
	ended := make(chan struct{})
	var feeder sync.WaitGroup
	feeder.Go(func() { r.feed(json.NewEncoder(in), changed, ended) })
	open, closed := context.WithCancel(ctx)
	for reports := json.NewDecoder(out); ; {
		var news report
		if reports.Decode(&news) != nil {
			break
		}
		if news.Opened {
			feeder.Go(func() { r.Opened(open) })
			continue
		}
		if news.Action != nil {
			go r.act(*news.Action)
			continue
		}
		last = report{Cue: max(last.Cue, news.Cue), Dismissed: news.Dismissed}
		r.mu.Lock()
		r.played = max(r.played, last.Cue)
		r.mu.Unlock()
		if news.Accepted {
			go r.Accepted()
		}
		if session, ok := r.Scene().find(news.Clicked); ok && news.OnPage {
			go r.OnPage(session)
		} else if ok {
			go r.Clicked(session)
		}
	}
	err = child.Wait()
	if err != nil && complaint.Len() > 0 {
		reason, _, _ := bytes.Cut(bytes.TrimPrefix(complaint.Bytes(), []byte("agentlight: ")), []byte("\n\n"))
		err = fmt.Errorf("%s (%w)", text.Clean(string(reason), 300), err)
	}
	close(ended)
	closed()
	feeder.Wait()
	r.Update(func(s *Scene) { s.Cards = nil })
	return last, err
}

// act tells the child what became of an answer, once that is known.
func (r *Controller) act(action status.Action) {
	session, listed := r.Scene().find(action.Session)
	if !listed {
		action.Answer = ""
	} else if err := r.Act(session, action); errors.Is(err, status.ErrUnconfirmed) {
		action.Answer = "unknown"
	} else if err != nil {
		action.Answer = ""
	}
	if action.Verb == status.DoAnswer {
		r.Update(func(s *Scene) { s.Outcome = Outcome{s.Outcome.Count + 1, action.Session, action.Answer} })
	}
}

// feed sends the newest scene whenever the child can take one.
func (r *Controller) feed(child *json.Encoder, changed, ended <-chan struct{}) {
	for changes := new(BurstMeter); ; {
		select {
		case <-ended:
			return
		case <-changed:
		}
		woke, scene := time.Now(), r.Scene()
		if child.Encode(scene) != nil {
			return
		}
		time.Sleep(changes.Pause(woke, time.Now()))
	}
}
