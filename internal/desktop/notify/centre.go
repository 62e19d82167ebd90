//go:build darwin || windows

package notify

import (
	"encoding/json"
	"errors"
	"io"
	"sync"
)

// This file is the helper's end. It answers each request with one reply, and
// reports clicks in between.

const centreHelper = "notifications"

// centre is the system's own notification centre.
type centre interface {
	// permission may ask the user, and then waits only briefly for the answer.
	permission(ask bool) (permission, error)
	// post replaces any notification with the same id.
	post(note) error
	remove(id string) error
	listed() ([]string, error)
}

type permission int

const (
	undecided permission = iota
	granted
	refused
)

type note struct {
	ID, Title, Body          string
	Icon                     []byte // a PNG
	Sound, Sticky, Clickable bool
}

// centreRequest with no field set asks only for the state.
type centreRequest struct {
	Post   *note  `json:",omitempty"`
	Remove string `json:",omitempty"`
	// AskUser has the system ask for the permission, if it has not been told yet.
	AskUser bool `json:",omitempty"`
}

type centreReply struct {
	Clicked    string `json:",omitempty"` // if set, this is no reply
	Failure    string `json:",omitempty"`
	Permission permission
	Listed     []string `json:",omitempty"`
}

type replier struct {
	mu  sync.Mutex
	out io.Writer
}

func (r *replier) send(reply centreReply) {
	r.mu.Lock()
	defer r.mu.Unlock()
	_ = json.NewEncoder(r.out).Encode(reply) // if the parent is gone, so are its requests
}

func (r *replier) clicked(id string) {
	if id != "" {
		r.send(centreReply{Clicked: id})
	}
}

// serveCentre ends with its input, and then removes the notifications whose click nobody would answer.
func serveCentre(c centre, in io.Reader, replies *replier) error {
	clickable := map[string]bool{}
	for requests := json.NewDecoder(in); ; {
		var request centreRequest
		if requests.Decode(&request) != nil {
			break
		}
		reply, err := answerCentre(c, request)
		if err != nil {
			reply.Failure = err.Error()
		}
		delete(clickable, request.Remove)
		if request.Post != nil && request.Post.Clickable {
			clickable[request.Post.ID] = true
		}
		replies.send(reply)
	}
	var failures error
	for id := range clickable {
		failures = errors.Join(failures, c.remove(id))
	}
	_, _ = c.listed() // macOS removes in the background, and answers this afterwards
	return failures
}

func answerCentre(c centre, request centreRequest) (reply centreReply, err error) {
	if request.Remove != "" {
		return reply, c.remove(request.Remove)
	}
	reply.Permission, err = c.permission(request.AskUser)
	switch {
	case err != nil || reply.Permission != granted:
	case request.Post != nil:
		err = c.post(*request.Post)
	default:
		reply.Listed, err = c.listed()
	}
	return reply, err
}
