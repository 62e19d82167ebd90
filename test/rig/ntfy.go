//go:build linux

package rig

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"sync"
)

// Ntfy is the real ntfy server on loopback, and a subscriber to one topic, as a phone would be.
type Ntfy struct {
	URL string // the topic's address, for push.ntfy_url

	w      *World
	mu     sync.Mutex
	events []NtfyEvent
}

// NtfyEvent is what the subscriber gets.
type NtfyEvent struct {
	Event    string `json:"event"` // "message" or "message_clear"
	Sequence string `json:"sequence_id"`
	Title    string `json:"title"`
	Message  string `json:"message"`
	Click    string `json:"click"` // what a tap opens
	JSON     string `json:"-"`     // the whole event
}

// Ntfy starts the server, subscribes, and sets push.ntfy_url.
func (w *World) Ntfy() *Ntfy {
	w.t.Helper()
	Need(w.t, "ntfy")
	address := fmt.Sprint("127.0.0.1:", w.FreePort())
	// Without a config of its own, the server would read the one in /etc.
	config := w.WriteFile(filepath.Join(w.Root, "ntfy.yml"), "listen-http: "+address+"\n")
	w.StartCommand(w.desktopCommand("ntfy", "serve", "--config", config))

	n := &Ntfy{URL: "http://" + address + "/phone", w: w}
	subscription, err := http.NewRequestWithContext(w.t.Context(), http.MethodGet, n.URL+"/json?since=all", nil)
	w.check(err)
	w.Until("ntfy takes a subscriber", func() bool {
		response, err := http.DefaultClient.Do(subscription) //nolint:bodyclose // follow closes it
		if err == nil {
			go n.follow(response)
		}
		return err == nil
	})
	w.Set("push.ntfy_url", n.URL)
	return n
}

func (n *Ntfy) follow(response *http.Response) {
	defer response.Body.Close()
	for lines := bufio.NewScanner(response.Body); lines.Scan(); {
		event := NtfyEvent{JSON: lines.Text()}
		if json.Unmarshal(lines.Bytes(), &event) == nil && event.Event != "open" && event.Event != "keepalive" {
			n.mu.Lock()
			n.events = append(n.events, event)
			n.mu.Unlock()
		}
	}
}

// Events returns all that has arrived, oldest first.
func (n *Ntfy) Events() []NtfyEvent {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.Clone(n.events)
}

// Messages returns the events that a phone would show.
func (n *Ntfy) Messages() []NtfyEvent {
	return slices.DeleteFunc(n.Events(), func(e NtfyEvent) bool { return e.Event != "message" })
}

// AwaitMessage waits for the message with that number, counted from 1.
func (n *Ntfy) AwaitMessage(number int) NtfyEvent {
	n.w.t.Helper()
	n.w.Until("ntfy has delivered the message", func() bool { return len(n.Messages()) >= number })
	return n.Messages()[number-1]
}

// AwaitCleared waits until the subscriber is told to dismiss the message.
func (n *Ntfy) AwaitCleared(message NtfyEvent) {
	n.w.t.Helper()
	n.w.Until("ntfy has cleared the message", func() bool {
		return slices.ContainsFunc(n.Events(), func(e NtfyEvent) bool { return e.Event == "message_clear" && e.Sequence == message.Sequence })
	})
}
