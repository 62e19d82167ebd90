package model

import "sync"

// Turn is one long turn whose calls a test gives one at a time, so that the agent needs only one prompt.
type Turn struct {
	Prompt string

	changed *sync.Cond
	calls   []call
	ended   bool
}

// NewTurn returns a turn in which the model waits for Call or End. End it before the Server closes.
func NewTurn() *Turn {
	t := &Turn{changed: sync.NewCond(new(sync.Mutex))}
	t.Prompt = script(t)
	return t
}

// Call has the model make the call of a prompt from Calling, once the one before has its result.
func (t *Turn) Call(prompt string) {
	var o order
	o.hear(prompt)
	t.change(func() { t.calls = append(t.calls, o.calls(nil)...) })
}

// End lets the model finish.
func (t *Turn) End() { t.change(func() { t.ended = true }) }

func (t *Turn) change(do func()) {
	t.changed.L.Lock()
	defer t.changed.L.Unlock()
	do()
	t.changed.Broadcast()
}

// after waits for what follows so many results.
func (t *Turn) after(results int) []call {
	t.changed.L.Lock()
	defer t.changed.L.Unlock()
	for len(t.calls) <= results && !t.ended {
		t.changed.Wait()
	}
	return t.calls[min(results, len(t.calls)):min(results+1, len(t.calls))]
}
