// Package popin runs the pop-in. Each showing is a child process that ends when
// the pill has left: a hidden pop-in costs nothing, memory for large fonts goes
// back to the system, and no failure in a window can reach the tray.
package popin

import (
	"bytes"
	"context"
	"encoding/json"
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
	Cue     int    `json:",omitempty"` // it has acted on this cue
	Clicked string `json:",omitempty"` // a session's id
}

// Remote is the tray's end. Its methods never wait for the child.
type Remote struct {
	Args    []string // what makes this program call Play
	Clicked func(status.Session)
	Failed  func(Scene, error)

	mu      sync.Mutex
	scene   Scene
	changed chan struct{} // nil while there is no child
}

// Update keeps what is shown true, and shows nothing by itself.
func (r *Remote) Update(change func(*Scene)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change(&r.scene)
	watch.Wake(r.changed)
}

// Cue changes the scene and brings the pop-in, which goes at the latest when ctx ends.
func (r *Remote) Cue(ctx context.Context, change func(*Scene)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change(&r.scene)
	r.scene.Cue++
	if r.changed == nil {
		r.changed = make(chan struct{}, 1)
		go r.supervise(ctx, r.changed)
	}
	watch.Wake(r.changed)
}

func (r *Remote) current() Scene {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.scene
}

// supervise runs a child, and another if a cue came just as the first was leaving.
func (r *Remote) supervise(ctx context.Context, changed <-chan struct{}) {
	for again := true; again; {
		played, err := r.runChild(ctx, changed)
		r.mu.Lock()
		scene := r.scene
		again = err == nil && played > 0 && played != scene.Cue
		if again {
			watch.Wake(r.changed)
		} else {
			r.changed = nil
		}
		r.mu.Unlock()
		if err != nil && ctx.Err() == nil {
			r.Failed(scene, err)
		}
	}
}

func (r *Remote) runChild(ctx context.Context, changed <-chan struct{}) (played int, err error) {
	program := "/proc/self/exe" // still this version after an upgrade
	if runtime.GOOS != "linux" {
		program, err = os.Executable()
		if err != nil {
			return 0, err
		}
	}
	child := exec.CommandContext(ctx, program, r.Args...)
	child.Args[0], child.SysProcAttr = os.Args[0], detached()
	var complaint bytes.Buffer
	child.Stderr = &complaint
	in, err := child.StdinPipe()
	if err != nil {
		return 0, err
	}
	out, err := child.StdoutPipe()
	if err == nil {
		err = child.Start()
	}
	if err != nil {
		return 0, err
	}
	ended := make(chan struct{})
	var feeder sync.WaitGroup
	feeder.Go(func() { r.feed(json.NewEncoder(in), changed, ended) })
	for reports := json.NewDecoder(out); ; {
		var news report
		if reports.Decode(&news) != nil {
			break
		}
		played = max(played, news.Cue)
		if session, ok := r.current().find(news.Clicked); ok {
			go r.Clicked(session)
		}
	}
	err = child.Wait()
	if err != nil && complaint.Len() > 0 {
		reason, _, _ := bytes.Cut(bytes.TrimPrefix(complaint.Bytes(), []byte("agentlight: ")), []byte("\n\n"))
		err = fmt.Errorf("%s (%w)", text.Clean(string(reason), 300), err)
	}
	close(ended)
	feeder.Wait()
	return played, err
}

// feed sends the newest scene whenever the child can take one.
func (r *Remote) feed(child *json.Encoder, changed, ended <-chan struct{}) {
	for changes := new(BurstMeter); ; {
		select {
		case <-ended:
			return
		case <-changed:
		}
		woke, scene := time.Now(), r.current()
		scene.Snapshot.Sessions = scene.Snapshot.Sessions[:min(len(scene.Snapshot.Sessions), MaxRows)]
		if child.Encode(scene) != nil {
			return
		}
		time.Sleep(changes.Pause(woke, time.Now()))
	}
}
