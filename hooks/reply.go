package hooks

import (
	"io"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"agentlight/internal/peer"
	"agentlight/internal/proc"
)

const (
	// WaitWord, after the event, lets the hook wait for the user's answer and print it.
	WaitWord = "answer"
	// Waiting is the daemon's first line to a hook that should wait. The second is the answer: a word, and for
	// some a space and JSON, as in `deny "a reason"` or `choose [["a label"],["two","labels"]]`. In place of either it may hang up, which decides nothing.
	Waiting = "waiting"
	// NextPrompt is the word of the answer to a hook that waits after a turn, as in `prompt "go on"`.
	NextPrompt = "prompt"
	// Delivered is the hook's last line, once the agent has been given the answer.
	Delivered = "delivered"
	// firstLineWait ends the wait for a daemon that hangs.
	firstLineWait = time.Second
	// longestWait is as long as the installed entry's time limit.
	longestWait = 24 * time.Hour
)

// Answer is what the user said to a request.
type Answer struct {
	Word    string     // one of package status's answers
	Message string     // the reason for a no, or the next prompt
	Choices [][]string // for each question, the agent's own labels or the user's words
}

// Line is the answer as a waiting hook reads it.
func (a Answer) Line() []byte {
	line := []byte(a.Word)
	if a.Message != "" {
		line = appendQuoted(append(line, ' '), a.Message)
	} else if len(a.Choices) > 0 {
		lists := make([]string, len(a.Choices))
		for i, words := range a.Choices {
			quoted := make([]string, len(words))
			for j, word := range words {
				quoted[j] = string(appendQuoted(nil, word))
			}
			lists[i] = "[" + strings.Join(quoted, ",") + "]"
		}
		line = append(line, " ["+strings.Join(lists, ",")+"]"...)
	}
	return append(line, '\n')
}

// reply is how an answer is told to an agent.
type reply struct {
	// viaPlugin is set if the answer goes to our plugin, which has yet to get it to the agent.
	viaPlugin bool
	begun     string                   // printed as the wait begins
	words     func(line string) string // printed for an answer; "" for one that does not fit
}

// replyTo returns nil unless the hook may wait for this request's answer. An agent
// without code of its own has a plugin, which gets the daemon's lines as they are.
func (d definition) replyTo(e event, p payload, in Invocation) *reply {
	switch {
	case !in.mayWait || !e.answerable || d.name != in.Agent:
		return nil
	case d.reply != nil:
		return d.reply(e, p, in)
	}
	return &reply{viaPlugin: true, begun: Waiting + "\n", words: func(answer string) string { return answer + "\n" }}
}

// suspended reports whether the daemon is stopped, as by Ctrl-Z. Its socket still takes a connection then.
func (s socket) suspended() bool {
	daemon, _ := proc.Stat(peer.OfDescriptor(uintptr(s)))
	return daemon.Stopped
}

func (r reply) await(daemon socket, agent io.Writer) {
	if readLine(daemon, firstLineWait) != Waiting {
		return
	}
	signal.Ignore(syscall.SIGPIPE)
	_, _ = io.WriteString(agent, r.begun)
	answer := readLine(daemon, longestWait)
	if answer == "" {
		return
	}
	if n, err := io.WriteString(agent, r.words(answer)); n > 0 && err == nil {
		daemon.send([]byte(Delivered + "\n"))
	}
}

// readLine returns "" unless a whole line comes in time. It reads no further, since the next may follow at once.
func readLine(from socket, wait time.Duration) string {
	const longest = 4 * MaxInput // an answer repeats labels of the input
	var line strings.Builder
	for next := make([]byte, 1); line.Len() < longest && from.receive(next, wait) > 0; line.Write(next) {
		if next[0] == '\n' {
			return line.String()
		}
	}
	return ""
}

// Settle takes a request out of its record, once its answer has been delivered.
// Some agents say nothing until the tool ends, and the next request would stay hidden behind it.
// A dialog from before the answer was sent may trail on the screen, and is then known to be settled.
func (s Store) Settle(of Record, episode string, sent, now time.Time) error {
	return s.update(edit{
		agent: of.Agent, session: of.Session, place: of.Place, at: now,
		claim: func(r Record) claim {
			if r.Place == of.Place {
				return ours
			}
			return taken
		},
		change: func(r *Record, _, _ bool) bool {
			answered := func(q Request) bool { return q.Episode() == episode }
			settled := slices.DeleteFunc(r.Dialogs(), func(q Request) bool { return !answered(q) })
			r.Requests, r.Unclaimed = slices.DeleteFunc(r.Requests, answered), slices.DeleteFunc(r.Unclaimed, answered)
			r.Answered = MillisOf(now)
			r.keepPast(settled, event{kind: answer}, MillisOf(sent))
			return len(settled) > 0
		},
	})
}
