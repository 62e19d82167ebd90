package popin

import (
	"slices"
	"time"

	"agentlight/internal/draw"
	"agentlight/internal/status"
	"agentlight/tray/internal/overlay"
)

func (p *player) handle(event overlay.Event, now time.Time) {
	at := draw.Point{X: event.X, Y: event.Y}
	switch event.Kind {
	case overlay.Move:
		p.pointer = &at
		p.machine.Hover(now)
	case overlay.Leave:
		p.pointer = nil
		p.machine.Leave(now)
	case overlay.Click:
		p.click(at, now)
	case overlay.RightClick:
		p.leaveWith(report{Dismissed: true}, now)
	case overlay.Scroll:
		p.scroll(event.Lines)
	case overlay.KeyPress:
		p.key(event, now)
	case overlay.KeyboardLost:
		p.machine.ReleaseKeyboard(now)
	default:
		p.stale, p.steady = true, nil
	}
}

func (p *player) scroll(rows int) {
	if p.open != nil && p.drawn.pose.List {
		p.open.scroll(rows)
		p.stale = true
	}
}

func (p *player) click(at draw.Point, now time.Time) {
	pressed := p.list.targetAt(at)
	switch _, head := p.list.At(at); {
	case p.scene.Offer != "" && p.pointer != nil:
		p.leaveWith(report{Accepted: true}, now)
	case !p.drawn.pose.List:
		// The pill came between the pointer and what the user was about to click. That is no wish to jump.
		p.machine.Open(now)
	case pressed.kind == giveAnswer || pressed.kind == dismissIt:
		if p.pointer != nil { // it came to the button, and not the button to it
			p.press(pressed, now)
		}
	case pressed.kind == scrollDown || pressed.kind == pickOption:
		p.press(pressed, now)
	case now.Sub(p.changedAt) < steadyFor: // it was meant for what has gone
	case head && p.scene.head() != "":
		p.leaveWith(report{Clicked: p.scene.head()}, now)
	default:
		p.press(pressed, now)
	}
}

// key moves among the controls in the order in which they are read. The focus never comes to rest on a button by itself.
func (p *player) key(event overlay.Event, now time.Time) {
	targets := p.list.targets
	at := slices.IndexFunc(targets, func(t target) bool { return t.control == p.focus })
	move := func(by int) {
		if len(targets) > 0 {
			p.focus, p.stale = targets[(max(at, 0)+by+len(targets))%len(targets)].control, true
		}
	}
	switch key := event.Key; {
	case !p.machine.keyboard:
	case key == overlay.KeyDown, key == overlay.KeyRight, key == overlay.KeyTab:
		move(1)
	case key == overlay.KeyUp, key == overlay.KeyLeft, key == overlay.KeyBackTab:
		move(-1)
	case key == overlay.KeyPageDown && p.open != nil:
		p.scroll(p.open.page())
	case key == overlay.KeyPageUp && p.open != nil:
		p.scroll(-p.open.page())
	case key == overlay.KeyEscape:
		p.leaveWith(report{Dismissed: true}, now)
	case (key == overlay.KeyEnter || key == overlay.KeySpace) && at >= 0:
		// After an answer the focus falls back to a row, and a doubled Enter is no wish to jump there.
		if t := targets[at]; t.kind != jumpTo || now.Sub(p.changedAt) >= steadyFor {
			p.press(t, now)
		}
	}
}

func (p *player) press(t target, now time.Time) {
	if p.machine.dismissed {
		return
	}
	p.stale = true
	switch t.kind {
	case noControl:
	case jumpTo:
		p.leaveWith(report{Clicked: t.session}, now)
	case answerThere:
		onPage := p.scene.Page && (p.open.Form != status.FormQuestion || p.open.TakesChoices)
		p.leaveWith(report{Clicked: t.session, OnPage: onPage}, now)
	case openIt:
		p.wanted, p.changedAt = t.session, now
	case scrollDown:
		p.scroll(p.open.page())
	case pickOption:
		p.open.pick(t.control)
	case dismissIt:
		if session, listed := p.scene.find(t.session); listed && p.steady.takes(t, now) {
			p.changedAt = now
			_ = p.reports.Encode(report{Action: new(session.Action(status.DoDismiss))})
		}
	case giveAnswer:
		if p.steady.takes(t, now) {
			p.changedAt, p.open.sending, p.answering = now, true, true
			_ = p.reports.Encode(report{Action: new(p.open.action(t.answer))})
		}
	}
}

// leaveWith tells the tray what the user chose, once, and leaves.
func (p *player) leaveWith(r report, now time.Time) {
	if !p.machine.dismissed {
		p.machine.Dismiss(now)
		p.settleKeyboard() // first, or giving it back would undo a jump
		_ = p.reports.Encode(r)
	}
}

// takeKeyboard reports whether the list has got it. Without it, the list still serves the pointer.
func (p *player) takeKeyboard() bool {
	if p.screenLocked() || p.window.TakeKeyboard() != nil {
		return false
	}
	p.machine.TakeKeyboard()
	p.hasKeyboard, p.stale = true, true
	return true
}

// settleKeyboard gives the keyboard back as soon as the list is done with it. The window may stay, and show a pill next.
func (p *player) settleKeyboard() {
	if p.hasKeyboard && !p.machine.keyboard {
		p.hasKeyboard, p.focus, p.stale = false, control{}, true
		p.window.ReleaseKeyboard()
	}
}
