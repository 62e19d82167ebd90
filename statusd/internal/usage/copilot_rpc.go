package usage

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/textproto"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"agentlight/internal/subprocess"
)

// askCopilotCLI makes one JSON-RPC call, which starts no session and no model request.
func askCopilotCLI(ctx context.Context, now time.Time) ([]Meter, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	cmd := subprocess.Command(ctx, "copilot", "--headless", "--no-auto-update", "--stdio")
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, pipe := io.Pipe()
	cmd.Stdout = pipe
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		pipe.CloseWithError(subprocess.Run(cmd))
	}()
	const call = `{"jsonrpc":"2.0","id":1,"method":"account.getQuota","params":{}}`
	_, _ = fmt.Fprintf(in, "Content-Length: %d\r\n\r\n%s", len(call), call) // a failure shows as no reply
	reply, err := readReply(out)
	// The end of its input lets it tidy up; a copy that lingers is killed.
	_, _ = in.Close(), out.Close()
	defer time.AfterFunc(2*time.Second, cancel).Stop()
	<-ended
	if err != nil {
		return nil, errors.New("the Copilot CLI gave no answer; check that `copilot` starts")
	}
	return copilotQuota(reply, now)
}

// readReply skips notifications until the reply to call 1.
func readReply(stream io.Reader) (gjson.Result, error) {
	in := textproto.NewReader(bufio.NewReader(io.LimitReader(stream, maxAnswer)))
	for {
		header, err := in.ReadMIMEHeader()
		if err != nil {
			return gjson.Result{}, err
		}
		size, err := strconv.Atoi(header.Get("Content-Length"))
		if err != nil || size < 0 || size > maxAnswer {
			return gjson.Result{}, errShape
		}
		body := make([]byte, size)
		if _, err := io.ReadFull(in.R, body); err != nil {
			return gjson.Result{}, err
		}
		if message, ok := parse(body); ok && message.Get("id").Int() == 1 && !message.Get("method").Exists() {
			return message, nil
		}
	}
}

func copilotQuota(reply gjson.Result, now time.Time) (meters []Meter, err error) {
	snapshots := reply.Get("result.quotaSnapshots")
	// The tool's own words are never passed on, since they could quote its login.
	switch failure := strings.ToLower(reply.Get("error.message").Str); {
	case strings.Contains(failure, "429"), strings.Contains(failure, "rate limit"):
		return nil, busyError{}
	case strings.Contains(failure, "authenticat"):
		return nil, errors.New("the Copilot CLI is signed out; run `copilot login`")
	case failure != "":
		return nil, errors.New("the Copilot CLI could not get your quota; try /usage in it")
	case !snapshots.IsObject():
		return nil, errShape
	}
	for name, q := range snapshots.ForEach {
		if !q.IsObject() {
			continue
		}
		a := allowance{name: name.Str, unlimited: q.Get("isUnlimitedEntitlement").Bool(), total: figure(q.Get("entitlementRequests")),
			percentLeft: left(q.Get("remainingPercentage")), beyond: figure(q.Get("overage"))}
		// The date can be an echo of the request's time, which would drop the meter at once.
		if resets := moment(q.Get("resetDate")); resets.Sub(now).Abs() > 5*time.Minute {
			a.resets = resets
		}
		meters = append(meters, a.meters(now)...)
	}
	return orNoQuota(meters, now), nil
}
