package terminal

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
)

func (t tmux) press(ctx context.Context, p Pane, key Key) error {
	var args []string
	if p.scrolling { // copy mode would take the key for itself
		args = []string{"copy-mode", "-q", "-t", p.ID, ";"}
	}
	args = append(args, "send-keys", "-t", p.ID)
	switch {
	case arrows[key] != "": // tmux knows the pane's cursor mode
		args = append(args, arrows[key])
	case len(key) == 1:
		args = append(args, "-H", fmt.Sprintf("%02x", key[0]))
	default:
		args = append(args, "-l", "--", string(key))
	}
	_, err := t.command(p, args...).Output(ctx)
	return err
}

// paste passes the text on standard input, out of the process table's sight,
// and through a buffer of its own, which leaves the user's buffers alone.
func (t tmux) paste(ctx context.Context, p Pane, text string) error {
	buffer := "agentlight-" + rand.Text()
	args := []string{"load-buffer", "-b", buffer, "-", ";", "paste-buffer", "-p", "-d", "-b", buffer, "-t", p.ID}
	if p.scrolling { // tmux would ask copy mode's screen whether to bracket
		args = append([]string{"copy-mode", "-q", "-t", p.ID, ";"}, args...)
	}
	command := t.command(p, args...)
	command.Input = text
	_, err := command.Output(ctx)
	if err != nil {
		_, _ = t.command(p, "delete-buffer", "-b", buffer).Output(context.WithoutCancel(ctx))
	}
	return err
}

// split needs no -c: tmux takes the folder of the client that asks.
func (t tmux) split(ctx context.Context, p Pane, command []string) error {
	args := []string{"split-window", "-d", "-h"}
	if p.ID != "" {
		args = append(args, "-t", p.ID)
	}
	// tmux gives a lone word to the user's shell, and ends its command at a final ";".
	args = append(args, "--", "/bin/sh", "-c", `exec "$@"`, "sh")
	for _, word := range command {
		if rest, ok := strings.CutSuffix(word, ";"); ok {
			word = rest + `\;`
		}
		args = append(args, word)
	}
	_, err := t.command(p, args...).Output(ctx)
	return err
}
