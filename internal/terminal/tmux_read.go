package terminal

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
)

// tmuxBatch is how many panes one call reads. tmux takes 16 KiB of arguments.
const tmuxBatch = 64

// Reading is what one pane shows, or why that is unknown.
type Reading struct {
	Screen
	Err error
}

// ReadAll reads panes of one server. For tmux that takes one process for many of them.
func ReadAll(ctx context.Context, panes []Pane) (readings []Reading) {
	for batch := range slices.Chunk(panes, tmuxBatch) {
		var screens []Screen
		var err error
		if t, isTmux := hostNamed(batch[0].Host).(tmux); isTmux && len(batch) > 1 {
			screens, err = t.readMany(ctx, batch)
		}
		for i, p := range batch {
			switch {
			case screens != nil:
				readings = append(readings, Reading{Screen: screens[i].trimmed()})
			case errors.Is(err, context.DeadlineExceeded):
				readings = append(readings, Reading{Err: err})
			default: // one pane that has just closed fails a whole call
				var screen Screen
				screen, err = p.Read(ctx)
				readings = append(readings, Reading{screen, err})
			}
		}
	}
	return readings
}

func (t tmux) read(ctx context.Context, p Pane) (Screen, error) {
	screens, err := t.readMany(ctx, []Pane{p})
	if err != nil {
		return Screen{}, err
	}
	return screens[0], nil
}

func (t tmux) readStyled(ctx context.Context, p Pane) (string, error) {
	return t.command(p, "capture-pane", "-p", "-e", "-J", "-t", p.ID).Output(ctx)
}

func (t tmux) readMany(ctx context.Context, panes []Pane) ([]Screen, error) {
	mark := rand.Text() // no program can put it on its screen
	var args []string
	for _, p := range panes {
		args = append(args, ";", "display-message", "-p", "-t", p.ID, mark+tmuxFormat("alternate_on", "cursor_x", "pane_title"),
			";", "capture-pane", "-p", "-J", "-t", p.ID)
	}
	output, err := t.command(panes[0], args[1:]...).Output(ctx)
	if err != nil {
		return nil, err
	}
	parts := strings.Split(output, mark)[1:]
	if len(parts) != len(panes) {
		return nil, errors.New("tmux left a pane out of its answer")
	}
	screens := make([]Screen, len(parts))
	for i, part := range parts {
		head, lines, _ := strings.Cut(part, "\n")
		alt, head, _ := strings.Cut(head, "\t")
		column, title, _ := strings.Cut(head, "\t")
		screens[i] = Screen{Text: lines, Title: title, Alt: alt == "1", AtLineStart: column == "0"}
	}
	return screens, nil
}
