//go:build unix

package wrapper

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"testing"
	"time"

	"agentlight/test/ptytest"
)

// The command's behaviour under the real binary is tested in test/wrapper.

// faulty panics in the one method that it names.
type faulty string

func (f faulty) trip(method string) {
	if string(f) == method {
		panic(method)
	}
}

func (f faulty) Started(*Terminal)         { f.trip("Started") }
func (f faulty) Resized(int, int)          { f.trip("Resized") }
func (f faulty) Input(data []byte) []byte  { f.trip("Input"); return data }
func (f faulty) Output(data []byte) []byte { f.trip("Output"); return data }
func (f faulty) Suspended(bool)            { f.trip("Suspended") }
func (f faulty) Ended(Exit) []byte         { f.trip("Ended"); return nil }

const faultVariable = "WRAPPER_TEST_FAULT"

func TestMain(m *testing.M) {
	if method := os.Getenv(faultVariable); method != "" {
		exit, _ := Run(Command{Args: []string{"sh", "-c", `echo ready; read line; echo "got $line"; exit 7`}}, faulty(method))
		os.Exit(exit.Code)
	}
	os.Exit(m.Run())
}

func TestPanickingObserverCostsNoByte(t *testing.T) {
	self, _ := os.Executable()
	for _, method := range []string{"Started", "Resized", "Input", "Output", "Ended"} {
		t.Run(method, func(t *testing.T) {
			cmd := exec.Command(self)
			cmd.Env = append(os.Environ(), faultVariable+"="+method)
			term := ptytest.Start(t, cmd)
			term.Await("^ready\r\n")
			term.Type("keys\r")
			term.Await("^keys\r\ngot keys\r\n$")
			if code := term.Wait().ExitStatus(); code != 7 {
				t.Errorf("exit status %d", code)
			}
		})
	}
}

func TestReplyComesBeforeLaterInputAndNeverBlocks(t *testing.T) {
	r, w := io.Pipe()
	term := newTerminal(0, w, nil, nil)
	term.Reply("1")
	term.Reply("2")
	go func() { term.send([]byte("key")); _ = w.Close() }()
	if got, _ := io.ReadAll(r); string(got) != "12key" {
		t.Errorf("got %q", got)
	}
}

func TestTypeGivesUpOnAProgramThatDoesNotRead(t *testing.T) {
	r, w := io.Pipe()
	defer r.Close()
	term := newTerminal(0, w, nil, nil)
	for range 2 {
		if err := term.Type([]byte("x"), time.Now().Add(10*time.Millisecond)); !errors.Is(err, errNotReading) {
			t.Errorf("got %v", err)
		}
	}
}
