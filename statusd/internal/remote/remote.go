// Package remote follows the sessions of other machines. Whatever they send is
// checked before it gets anywhere near the light.
package remote

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"unicode"

	"agentlight/internal/subprocess"
	"agentlight/internal/text"
)

const (
	maxName    = 100
	maxCommand = 4096
	// linkArguments make agentlight serve this machine, and watchArguments make any release print its states.
	linkArguments, watchArguments = "link", "status --watch --json"
)

// Remote is one machine, container or WSL distribution.
type Remote struct {
	// Name labels its sessions. Without a Command it is also the destination for ssh.
	Name string `json:"name"`
	// Command is a shell line that runs `agentlight link`, or prints what `agentlight status --watch --json` does.
	Command string `json:"command,omitempty"`
	// Program is where agentlight is on an ssh host, if not on its PATH.
	Program string `json:"program,omitempty"`
}

// Check says what is wrong with the remote as the user wrote it.
func (r Remote) Check() error {
	switch {
	case r.Name == "" || len(r.Name) > maxName:
		return fmt.Errorf("a remote's name has 1 to %d bytes", maxName)
	// ssh puts the name into ProxyCommand lines, where a shell reads it.
	case !onlyWords(r.Name, "._-@:/%") || strings.ContainsAny(r.Name[:1], "-@") || strings.Contains(r.Name, "@-") || strings.Contains(r.Name, "/-"):
		return fmt.Errorf("%q is not a host name; use letters, digits and . _ - @ : only, with no dash first, and put ssh's options in ~/.ssh/config", text.Clean(r.Name, maxName))
	case r.Command != "" && r.Program != "":
		return errors.New("a remote has a command or a path, not both")
	case len(r.Command) > maxCommand || strings.ContainsRune(r.Command, 0) || r.Command != "" && strings.TrimSpace(r.Command) == "":
		return fmt.Errorf("a remote's command is text of 1 to %d bytes", maxCommand)
	// The host's shell is unknown, so there is no quoting that would be right for all.
	case len(r.Program) > maxCommand || !onlyWords(r.Program, `._-+/\:~@`) || strings.HasPrefix(r.Program, "-"):
		return fmt.Errorf("the path %q would need quoting on the host; use --command instead", text.Clean(r.Program, maxName))
	}
	return nil
}

func onlyWords(s, also string) bool {
	return !strings.ContainsFunc(s, func(c rune) bool {
		return !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune(also, c)
	})
}

// Via writes what is run, without ssh's options.
func (r Remote) Via() string {
	if r.Command != "" {
		return r.Command
	}
	return "ssh " + r.Name + " " + r.program() + " " + linkArguments
}

func (r Remote) program() string {
	if r.Program != "" {
		return r.Program
	}
	return "agentlight"
}

// command prepares the connection. A Command has its own arguments.
func (r Remote) command(ctx context.Context, shared bool, arguments string) *exec.Cmd {
	if r.Command != "" {
		return subprocess.Shell(ctx, r.Command)
	}
	return r.ssh(ctx, shared, append([]string{r.program()}, strings.Fields(arguments)...)...)
}

// ssh prepares a command on the host. Only a connection of our own obeys our
// keep-alive, so the user's shared one is used only when shared is set.
func (r Remote) ssh(ctx context.Context, shared bool, words ...string) *exec.Cmd {
	options := []string{
		"BatchMode=yes", "ConnectTimeout=15",
		"ServerAliveInterval=10", "ServerAliveCountMax=2", // notices a link that died silently
		"ClearAllForwardings=yes", "Tunnel=no", "ControlMaster=no", // opens no port or socket
		"RemoteCommand=none", "PermitLocalCommand=no",
		"LogLevel=INFO", // QUIET would hide why a connection failed
	}
	if !shared {
		options = append(options, "ControlPath=none")
	}
	args := []string{"-T", "-a", "-x"} // no terminal, and neither agent nor display is forwarded
	for _, option := range options {
		args = append(args, "-o", option)
	}
	return subprocess.Command(ctx, "ssh", slices.Concat(args, []string{"--", r.Name}, words)...)
}
