package statusd

import (
	"context"
	"fmt"

	"agentlight/statusd/internal/alerts"
)

// shielded runs a job off the service's goroutine, where a panic would end the daemon.
func (d *daemon) shielded(job func()) {
	defer func() {
		if cause := recover(); cause != nil {
			d.warn(fmt.Errorf("an alert failed: %v", cause))
		}
	}()
	job()
}

// worker runs jobs in order, so that a slow surface or service delays no decision.
type worker chan func()

func newWorker() worker { return make(worker, 256) }

func (d *daemon) work(ctx context.Context, w worker) {
	for ctx.Err() == nil {
		select {
		case job := <-w:
			d.shielded(job)
		case <-ctx.Done():
		}
	}
}

func (d *daemon) assign(w worker, v alerts.Verdict, job func()) {
	select {
	case w <- job:
	default:
		d.recordVerdict(v, "failed", "too many alerts were still waiting to be shown")
	}
}
