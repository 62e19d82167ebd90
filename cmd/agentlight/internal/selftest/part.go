package selftest

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"

	"agentlight/internal/paths"
	"agentlight/internal/subprocess"
	"agentlight/tray"
)

// A part is a child process that plays one role: it needs a main thread, or may crash. It takes
// orders as lines, answers with Steps as lines of JSON, and ends with its input at the latest.

// PartCommand is the first argument of such a process. The program must then call Play.
const PartCommand = "selftest-part"

// role is the child's end.
type role struct {
	dirs   paths.Dirs
	orders *bufio.Scanner
	out    *json.Encoder
}

func (r role) report(name string, err error) { r.say(stepOf(name, err)) }

func (r role) say(s Step) { _ = r.out.Encode(s) } // without the parent, the orders end too

// idle says that the part is ready, and waits for its end.
func (r role) idle() error {
	r.report("ready", nil)
	for r.orders.Scan() {
	}
	return nil
}

// Play is the whole work of a part. It must be called on the main goroutine.
func Play(ctx context.Context, name string, dirs paths.Dirs, in io.Reader, out io.Writer) error {
	r := role{dirs, bufio.NewScanner(in), json.NewEncoder(out)}
	switch name {
	case "idle":
		return r.idle()
	case "window":
		return tray.WithWindow(r.idle)
	case "pop-in":
		return r.popIn(ctx)
	case "tray":
		return r.tray(ctx)
	}
	return fmt.Errorf("there is no part called %q", name)
}

// part is the parent's end.
type part struct {
	cmd       *exec.Cmd
	orders    io.WriteCloser
	steps     chan Step // closed once the process has ended, and exit is set
	exit      error
	complaint subprocess.Tail
}

// startPart lets prepare, which may be nil, change the command. A failure to start shows as the part's exit.
func startPart(ctx context.Context, name string, prepare func(*exec.Cmd)) *part {
	program, _ := os.Executable()
	p := &part{cmd: subprocess.Brief(ctx, program, PartCommand, name), steps: make(chan Step, 64), complaint: subprocess.Tail{Limit: 1 << 20}}
	p.cmd.Stderr = &p.complaint
	if prepare != nil {
		prepare(p.cmd)
	}
	orders, inErr := p.cmd.StdinPipe()
	out, outErr := p.cmd.StdoutPipe()
	p.exit = errors.Join(inErr, outErr)
	if p.exit == nil {
		p.exit = p.cmd.Start()
	}
	if p.exit != nil {
		close(p.steps)
		return p
	}
	p.orders = orders
	go p.listen(bufio.NewScanner(out))
	return p
}

func (p *part) listen(lines *bufio.Scanner) {
	defer close(p.steps)
	for lines.Scan() {
		var s Step
		if json.Unmarshal(lines.Bytes(), &s) == nil {
			p.steps <- s
		}
	}
	if err := p.cmd.Wait(); err != nil {
		reason, _, _ := strings.Cut(p.complaint.String(), "\n\n") // a crash goes on with its stacks
		p.exit = fmt.Errorf("%s (%w)", strings.TrimPrefix(strings.TrimSpace(reason), "agentlight: "), err)
	}
}

func (p *part) pid() int {
	if p.cmd.Process == nil {
		return 0
	}
	return p.cmd.Process.Pid
}

// next waits for the part's next step, and gives it the name.
func (p *part) next(name string) Step {
	s, running := <-p.steps
	if !running {
		return stepOf(name, cmp.Or(p.exit, errors.New("its process ended early")))
	}
	s.Name = name
	return s
}

// ready waits until the part is idle.
func (p *part) ready() error {
	if s := p.next("start"); s.Status != OK {
		return errors.New(s.Detail)
	}
	return nil
}

// ask gives an order, and waits for the step that answers it.
func (p *part) ask(order string) Step {
	if p.orders != nil {
		_, _ = fmt.Fprintln(p.orders, order) // a part that has ended gives no answer
	}
	return p.next(order)
}

// wait returns how the part ended by itself.
func (p *part) wait() error {
	for range p.steps {
	}
	return p.exit
}

func (p *part) end() {
	if p.orders != nil {
		_ = p.orders.Close()
	}
	_ = p.wait()
}
