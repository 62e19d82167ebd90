//go:build bench

package bench

import (
	"bytes"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/xpty"

	"agentlight/test/rig"
)

// wrapperTerminal starts a command on a bare pty, which keeps nothing and so costs next to nothing.
func wrapperTerminal(b *testing.B, cmd *exec.Cmd) *os.File {
	pty, err := xpty.NewUnixPty(120, 40)
	if err != nil {
		b.Fatal(err)
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if err := pty.Start(cmd); err != nil {
		b.Fatal(err)
	}
	_ = pty.Slave().Close()
	b.Cleanup(func() { _ = cmd.Process.Kill(); _ = cmd.Wait(); _ = pty.Master().Close() })
	return pty.Master()
}

// BenchmarkWrapperKeystroke times a key's way to a program and back, with and
// without the wrapper in turn. As an agent, the program's screen is followed meanwhile.
func BenchmarkWrapperKeystroke(b *testing.B) {
	w := rig.New(b)
	const echo = "stty raw -echo; printf .; exec cat"
	terminals := [2]*os.File{
		wrapperTerminal(b, w.Command("sh", "-c", echo)),
		wrapperTerminal(b, w.Command("agentlight", "run", "--agent", "claude", "--", "sh", "-c", echo)),
	}
	key := make([]byte, 1)
	read := func(terminal *os.File) {
		if _, err := terminal.Read(key); err != nil || key[0] != '.' {
			b.Fatalf("read %q, %v", key, err)
		}
	}
	read(terminals[0])
	read(terminals[1])
	var times [2][]time.Duration
	for b.Loop() {
		for i, terminal := range terminals {
			time.Sleep(time.Millisecond) // as between real keys, every thread has gone to sleep
			began := time.Now()
			_, _ = terminal.Write(key)
			read(terminal)
			times[i] = append(times[i], time.Since(began))
		}
	}
	slices.Sort(times[0])
	slices.Sort(times[1])
	for unit, percentile := range map[string]int{"added-ms-median": 50, "added-ms-p99": 99} {
		at := len(times[0]) * percentile / 100
		b.ReportMetric((times[1][at]-times[0][at]).Seconds()*1000, unit)
	}
	b.ReportMetric(0, "ns/op")
}

// BenchmarkWrapperOutput passes 100 MB through script and through the wrapper,
// three times each in turn, and compares the medians.
func BenchmarkWrapperOutput(b *testing.B) {
	rig.Need(b, "script")
	const size = 100_000_000
	for name, line := range map[string]string{
		"plain":    strings.Repeat("word ", 15) + "\n",
		"coloured": strings.Repeat("\x1b[38;5;208mword\x1b[0m ", 15) + "\n",
	} {
		b.Run(name, func(b *testing.B) {
			w := rig.New(b)
			file := w.Path("output")
			if err := os.WriteFile(file, bytes.Repeat([]byte(line), size/len(line)+1), 0o600); err != nil {
				b.Fatal(err)
			}
			speed := func(cmd *exec.Cmd) float64 {
				began, total, buffer := time.Now(), 0, make([]byte, 64<<10)
				for terminal := wrapperTerminal(b, cmd); ; {
					n, err := terminal.Read(buffer)
					if total += n; err != nil {
						break
					}
				}
				if total < size {
					b.Fatalf("%s passed only %d bytes", cmd.Path, total)
				}
				return size / 1e6 / time.Since(began).Seconds()
			}
			var script, wrapper []float64
			for b.Loop() {
				for range 3 {
					script = append(script, speed(w.Command("script", "-qc", "cat ~/output", "/dev/null")))
					wrapper = append(wrapper, speed(w.Command("agentlight", "run", "--agent", "claude", "--", "cat", file)))
				}
			}
			slices.Sort(script)
			slices.Sort(wrapper)
			middle := len(script) / 2
			b.ReportMetric(wrapper[middle], "wrapper-MB/s")
			b.ReportMetric(script[middle], "script-MB/s")
			b.ReportMetric(100*wrapper[middle]/script[middle], "%-of-script")
			b.ReportMetric(0, "ns/op")
		})
	}
}
