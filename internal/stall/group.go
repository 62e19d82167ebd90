package stall

// Group is the reads of an event loop, which starts them and hears later how they went.
type Group struct {
	// C receives when Deliver has news, and so when Err may have changed.
	C chan struct{}

	calls map[*Call]bool // neither done nor abandoned
	news  map[*Call]bool
}

// NewGroup returns a Group with no reads.
func NewGroup() *Group {
	return &Group{C: make(chan struct{}, 1), calls: map[*Call]bool{}, news: map[*Call]bool{}}
}

// Start runs read on another goroutine. Deliver calls news once the read is stalled, and once it is done.
func (g *Group) Start(path string, read, news func()) *Call {
	return start(&Call{path: path, read: read, group: g, news: news}, Limit)
}

func (c *Call) announce() {
	g := c.group
	if g == nil {
		return
	}
	if c.done {
		delete(g.calls, c)
	}
	if c.done && !c.stalled && c.awaited {
		return
	}
	g.news[c] = true
	select {
	case g.C <- struct{}{}:
	default:
	}
}

// Deliver calls, on the caller's goroutine, the news function of each read that has stalled or returned since the last time.
func (g *Group) Deliver() {
	for c := g.nextNews(); c != nil; c = g.nextNews() {
		c.news()
	}
}

func (g *Group) nextNews() *Call {
	mu.Lock()
	defer mu.Unlock()
	for c := range g.news {
		delete(g.news, c)
		return c
	}
	return nil
}

// Busy reports whether news waits for Deliver, or is sure to come within Limit.
func (g *Group) Busy() bool {
	mu.Lock()
	defer mu.Unlock()
	for c := range g.calls {
		if !c.stalled {
			return true
		}
	}
	return len(g.news) > 0
}

// Err names a path whose read is stalled, the same one for as long as it can. It is nil if there is none.
func (g *Group) Err() error {
	mu.Lock()
	defer mu.Unlock()
	var first *Call
	for c := range g.calls {
		if c.stalled && (first == nil || c.path < first.path) {
			first = c
		}
	}
	if first == nil {
		return nil
	}
	return first.err()
}

// Close abandons every read.
func (g *Group) Close() {
	mu.Lock()
	var calls []*Call
	for c := range g.calls {
		calls = append(calls, c)
	}
	mu.Unlock()
	for _, c := range calls {
		c.Abandon()
	}
}

// Follow has Err name a path for which Do has just failed, and Deliver call resumed once the
// stuck read has returned. Following a path twice is the same as once.
func (g *Group) Follow(path string, resumed func()) {
	mu.Lock()
	for c := range g.calls {
		if c.path == path {
			mu.Unlock()
			return
		}
	}
	mu.Unlock()
	// It waits its turn behind the stuck read.
	behind := &Call{path: path, read: func() {}, group: g}
	behind.news = func() {
		if behind.Done() {
			resumed()
		}
	}
	start(behind, Limit)
}
