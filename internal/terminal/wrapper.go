package terminal

import (
	"context"
	"strings"

	"agentlight/internal/pane"
	"agentlight/internal/wrapper"
)

// wrapped is `agentlight run`. Its pane has no label: that of the terminal around it serves.
type wrapped struct{}

func (wrapped) name() string { return "agentlight run" }

func (h wrapped) locate(ctx context.Context, _ *Survey, s seat) (Pane, error) {
	socket := s.ids[pane.WrapperSocket]
	if socket == "" {
		return Pane{}, errNotHere
	}
	if who, err := wrapper.Who(ctx, socket); err != nil || who.Wrapper != s.owner.ID {
		return Pane{}, errNotHere
	}
	return Pane{Server: Server{Host: h.name(), Address: socket}}, nil
}

func (wrapped) views(_ context.Context, _ *Survey, s seat, _ Pane) ([]view, error) {
	return []view{{client: s.owner.PID, showing: known(true)}}, nil
}

func (wrapped) read(ctx context.Context, p Pane) (Screen, error) {
	screen, err := wrapper.ReadScreen(ctx, p.Address)
	return Screen{Text: screen.Text, Title: screen.Title, Alt: screen.Alternate}, err
}

func (wrapped) readStyled(ctx context.Context, p Pane) (string, error) {
	screen, err := wrapper.ReadScreen(ctx, p.Address)
	return screen.Styled, err
}

func (wrapped) press(ctx context.Context, p Pane, key Key) error {
	if arrows[key] != "" {
		modes, err := wrapper.ReadScreen(ctx, p.Address)
		if err != nil {
			return err
		} else if modes.ApplicationCursor {
			key = "\x1bO" + key[2:]
		}
	}
	return wrapper.WriteKeys(ctx, p.Address, []byte(key))
}

func (wrapped) paste(ctx context.Context, p Pane, text string) error {
	modes, err := wrapper.ReadScreen(ctx, p.Address)
	if err != nil {
		return err
	}
	text = strings.ReplaceAll(text, "\n", "\r")
	if modes.BracketedPaste {
		text = "\x1b[200~" + text + "\x1b[201~"
	}
	return wrapper.WriteKeys(ctx, p.Address, []byte(text))
}
