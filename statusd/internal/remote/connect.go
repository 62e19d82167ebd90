package remote

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"

	"agentlight/internal/retry"
	"agentlight/internal/subprocess"
	"agentlight/internal/text"
	"agentlight/statusd/internal/link"
)

const (
	maxLine   = 4 << 20
	maxBanner = 64 << 10 // what a login script may print before the first document
	firstWait = 30 * time.Second
	// exitWait is how long a command whose link has ended may take to say why.
	exitWait = 3 * time.Second
	// A flood is read at this many bytes a second, and each line counts as at least lineCost.
	readRate = 4 << 20
	lineCost = 32 << 10
)

var (
	errSilent  = fmt.Errorf("no status within %v; the command must run `agentlight %s`", firstWait, linkArguments)
	errLong    = fmt.Errorf("it sent a line of more than %d MiB", maxLine>>20)
	errGreeted = errors.New("it sent the greeting of a link out of place")
	errRefused = errors.New("ssh could not log in without asking; load a key into ssh-agent")
)

// connect hands over each document until the connection ends, and says why it did. The client is nil for a source that only prints.
func (r Remote) connect(ctx context.Context, shared bool, got func(hostStatus, *link.Client)) error {
	if err := r.Check(); err != nil {
		return err
	}
	hasNoLink, err := r.converse(ctx, shared, linkArguments, got)
	if hasNoLink && r.Command == "" {
		_, err = r.converse(ctx, shared, watchArguments, got)
	}
	return err
}

// converse runs one command. rejected means that the host ran it, and that it ended with no status.
func (r Remote) converse(ctx context.Context, shared bool, arguments string, got func(hostStatus, *link.Client)) (rejected bool, _ error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(firstWait, func() { cancel(errSilent) })
	defer silence.Stop()

	cmd, stderr := r.command(ctx, shared, arguments), subprocess.Tail{Limit: 4 << 10}
	in, err := cmd.StdinPipe()
	if err != nil {
		return false, err
	}
	out, pipe := io.Pipe()
	cmd.Stdout, cmd.Stderr = pipe, &stderr
	ended := make(chan error, 1)
	go func() {
		ended <- subprocess.Run(cmd)
		_ = pipe.Close()
	}()
	var client *link.Client
	answered := false
	take := func(news hostStatus) {
		answered = true
		silence.Stop()
		got(news, client)
	}
	if err = read(ctx, r.Name, out, take); errors.Is(err, errGreeted) && !answered { // the host says no more until it is called
		client = link.NewStreamClient(&throttle{ctx: ctx, from: out}, in, func() { _ = in.Close() })
		err = readLink(ctx, r.Name, client, take)
		_ = in.Close()
		defer time.AfterFunc(exitWait, func() { cancel(errors.New("the connection ended")) }).Stop()
	}
	if err != nil {
		cancel(err)
	}
	_ = out.Close()
	exit := <-ended
	switch {
	case context.Cause(ctx) != nil:
		return false, context.Cause(ctx)
	case client != nil && !answered && exit == nil:
		return false, errors.New("its `agentlight link` got no input; let the command pass that on, as `docker exec -i` does")
	}
	const sshFailed, notFound = 255, 127
	code := cmd.ProcessState.ExitCode()
	return !answered && client == nil && code >= 0 && code != sshFailed && code != notFound, r.diagnose(exit, stderr.String(), answered)
}

// readLink is read for a host that has greeted. A stream that just ends is for the command's exit to explain.
func readLink(ctx context.Context, host string, client *link.Client, got func(hostStatus)) error {
	lines, err := client.Lines(ctx)
	if errors.Is(err, link.ErrUnreachable) {
		return nil
	} else if err != nil {
		return errors.New(hostSays(host, err.Error()))
	}
	defer func() { _ = lines.Close() }()
	return read(ctx, host, lines, got)
}

// throttle bounds what a link may cost, whatever its frames hold. It leaves room for a card beside a flood of states.
type throttle struct {
	ctx    context.Context
	from   io.Reader
	spent  int
	second time.Time
}

func (t *throttle) Read(p []byte) (int, error) {
	if t.spent >= 2*readRate {
		retry.Sleep(t.ctx, time.Second-time.Since(t.second))
		t.spent, t.second = 0, time.Now()
	}
	n, err := t.from.Read(p)
	t.spent += max(n, 1<<10)
	return n, err
}

// read decodes a stream until it ends or goes wrong.
func read(ctx context.Context, host string, stream io.Reader, got func(hostStatus)) error {
	lines := bufio.NewScanner(stream)
	lines.Buffer(nil, maxLine)
	lines.Split(wholeLines)
	banner, spent, second := maxBanner, 0, time.Now()
	for lines.Scan() {
		line := bytes.TrimSpace(lines.Bytes())
		if string(line) == link.Greeting {
			return errGreeted
		}
		news, err := decode(host, line)
		if err == nil {
			banner = 0
			got(news)
		} else if len(line) > 0 && (len(line) > banner || !errors.Is(err, errNotStatus)) {
			return err
		} else {
			banner -= len(line)
		}
		spent += max(len(line), lineCost)
		if spent >= readRate {
			if !retry.Sleep(ctx, time.Second-time.Since(second)) {
				return nil
			}
			spent, second = 0, time.Now()
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return errLong
	}
	return nil
}

// wholeLines drops a last line that the end of the connection cut off.
func wholeLines(data []byte, _ bool) (int, []byte, error) { return bufio.ScanLines(data, false) }

// diagnose turns a command's end into a sentence with the next step.
func (r Remote) diagnose(ended error, stderr string, answered bool) error {
	stderr = strings.TrimSpace(stderr)
	last := text.Clean(stderr[strings.LastIndexByte(stderr, '\n')+1:], 200)
	says := func(words string) bool { return strings.Contains(strings.ToLower(stderr), words) }
	code := 0
	if exit, ok := errors.AsType[*exec.ExitError](ended); ok {
		code = exit.ExitCode()
	}
	// A shell's status, then the words of cmd.exe, PowerShell and Docker.
	missing := code == 127 || says("is not recognized as") || says("executable file not found")
	switch {
	case errors.Is(ended, exec.ErrNotFound):
		return errors.New("ssh is not on this machine's PATH; install OpenSSH")
	case answered && last == "":
		return errors.New("the connection ended")
	case answered:
		return fmt.Errorf("the connection ended: %s", last)
	case missing && r.Command == "":
		return fmt.Errorf("agentlight is not installed on %s, or not on the PATH that ssh gives it; add the host again with --install, or with --path", r.Name)
	case missing && says("agentlight"):
		return fmt.Errorf("agentlight is not installed on %s, or not on its PATH; install it there (%s)", r.Name, last)
	case r.Command == "" && code == 255 && says("host key verification failed"):
		return fmt.Errorf("its host key is unknown or has changed; run `ssh %s` once to check it", r.Name)
	case r.Command == "" && code == 255 && says("permission denied ("):
		return errRefused
	case last != "":
		return errors.New(last)
	case ended != nil:
		return fmt.Errorf("the command failed: %w", ended)
	}
	return fmt.Errorf("the command ended without a status; it must run `agentlight %s`", linkArguments)
}
