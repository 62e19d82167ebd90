package statusd

import (
	"context"
	"errors"
	"fmt"
	"time"

	"agentlight/internal/config"
	"agentlight/statusd/internal/alerts"
)

// pushAlerts keeps an outbox for each service.
type pushAlerts struct {
	*daemon
	outboxes map[string]*alerts.Outbox
}

func (p *pushAlerts) carryOut(ctx context.Context, v alerts.Verdict, settings config.Settings) {
	if v.Outcome == alerts.Withdraw {
		p.cancel(v.Session.ID)
		return
	}
	if p.outboxes == nil {
		p.outboxes = map[string]*alerts.Outbox{}
	}
	for _, target := range alerts.Targets(settings.Push) {
		if p.outboxes[target.Name] == nil {
			p.outboxes[target.Name] = new(alerts.Outbox)
		}
		p.outboxes[target.Name].Post(ctx, v.Session.ID, target, alerts.About(v.Session, settings.Notify.Private), func(err error) {
			switch {
			case err == nil:
				p.recordVerdict(v, "sent", target.Name+": "+v.Why)
			case errors.Is(err, alerts.ErrCancelled):
				p.recordVerdict(v, string(alerts.Withdraw), target.Name+": "+err.Error())
			default:
				p.recordVerdict(v, "failed", target.Name+": "+err.Error())
				p.warn(fmt.Errorf("cannot push to %s: %w", target.Name, err))
			}
		})
	}
}

// cancel calls off what has not got through for one session, or for "" all.
func (p *pushAlerts) cancel(session string) {
	for _, outbox := range p.outboxes {
		outbox.Cancel(session)
	}
}

func (p *pushAlerts) wait() {
	for _, outbox := range p.outboxes {
		outbox.Wait()
	}
}

func testPush(ctx context.Context, title, body string, settings config.Push) []AlertResult {
	var results []AlertResult
	for _, target := range alerts.Targets(settings) {
		results = append(results, AlertResult{target.Name, alerts.Sender{}.Send(ctx, target, alerts.Note(title, body, time.Now()))})
	}
	return results
}

// PushSecrets lists the names under which push looks for its tokens.
func PushSecrets() []string { return alerts.Secrets() }
