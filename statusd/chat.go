package statusd

import (
	"context"
	"fmt"

	"agentlight/hooks"
	"agentlight/internal/desktop"
	"agentlight/internal/proc"
	"agentlight/internal/status"
	"agentlight/internal/terminal"
	"agentlight/statusd/internal/agentlogs"
)

// jumpToChat is a jump that goes on to the session's chat, where an editor or an app has a link for that.
func jumpToChat(ctx context.Context, s *Store, survey *terminal.Survey, target terminal.Target, session status.Session) error {
	err := survey.Jump(ctx, target)
	host, isChat := survey.ChatHost(target)
	// An editor gives a link to its front window, whichever that is. An app comes forward by itself.
	if !isChat || session.Headless || err != nil && host.Scheme != "" {
		return err
	}
	record, unread := hooks.NewStore(s.dirs).Read(session.ID)
	link := agentlogs.For(session.Agent).Link(agentlogs.World{Processes: proc.System}, record, host)
	if unread != nil || link == "" {
		return err
	}
	failure := terminal.OpenLink(link)
	if failure != nil && err == nil {
		return desktop.Lack{Minor: true, Cause: fmt.Errorf("the window is raised, but %w", failure)}
	}
	return failure
}
