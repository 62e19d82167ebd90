package screenwatch

import (
	"testing"
	"time"

	"agentlight/internal/config"
	"agentlight/internal/status"
)

func TestPlainPrompts(t *testing.T) {
	for _, c := range []struct {
		line  string
		table []process
		agent string
		kind  status.Kind
	}{
		{"[sudo] password for dev: ", tree("sudo apt update"), "sudo", status.Auth},
		{"[sudo] Passwort für dev: ***", tree("ssh host"), "sudo", status.Auth},
		{"[sudo: authenticate] Password:", tree("sudo ls"), "sudo", status.Auth},
		{"Password:", tree("sudo ls"), "sudo", status.Auth},
		{"Password:", tree("ssh host"), "ssh", status.Auth},
		{"dev@build's password:", tree("git push", "ssh build"), "ssh", status.Auth},
		{"Enter passphrase for key '/home/dev/.ssh/id':", tree("rsync"), "ssh", status.Auth},
		{"Enter passphrase:", tree("ssh-keygen -y"), "ssh-keygen", status.Auth},
		{"Are you sure you want to continue connecting (yes/no/[fingerprint])?", tree("ssh host"), "ssh", status.Question},
		{"Do you want to continue? [Y/n]", onOwnTerminal(tree("sudo apt upgrade", "apt upgrade"), ""), "apt", status.Question},
		{"Möchten Sie fortfahren? [J/n]", tree("apt-get upgrade"), "apt-get", status.Question},
		{":: Proceed with installation? [Y/n]", tree("ssh host"), "pacman", status.Question},
		{"Continue? [y/n/v/...? shows all options] (y):", tree("zypper in vim"), "zypper", status.Question},
		{"Proceed ([y]/n)?", tree("python3 /opt/bin/conda install x"), "conda", status.Question},
		{"Proceed (Y/n)?", tree("python -m pip uninstall x"), "pip", status.Question},
		{"ready\n[sudo] password for dev:", tree("toy", "sudo ls"), "toy", status.Auth},

		{"Password:", tree("less notes"), "", ""},
		{"New password:", tree("sudo passwd", "passwd"), "", ""},
		{"Do you want to continue? [Y/n]", tree("./deploy"), "", ""},
		{"Do you want to continue? [Y/n]", inBackground(tree("apt upgrade")), "", ""},
		{"Do you want to continue? [Y/n] y", tree("apt upgrade"), "", ""},
		{"[sudo] password for dev:\n$ ", tree(), "", ""},
		{"$ echo [sudo] password for dev:", tree(), "", ""},
		{"dev@build:~$ grep -r password:", tree("ssh build"), "", ""},
		{"ready\n[sudo] password for dev:", tree("toy"), "", ""},
		{"[sudo] password for dev:", tree("tmux attach"), "", ""},
	} {
		inWorld(t, "", c.table, func(w *world) {
			w.show(c.line, time.Minute)
			agent, kind := "", status.Kind("")
			if w.last != nil && w.last.State == status.AwaitingInput && w.last.Source == status.FromPrompt {
				agent, kind = w.last.Agent, w.last.Kind
			}
			if agent != c.agent || kind != c.kind {
				t.Errorf("%q under %q: got %+v", c.line, c.table[len(c.table)-1].line, w.last)
			}
		})
	}
}

func TestPromptWaitsASecondAndEndsWithEnter(t *testing.T) {
	inWorld(t, "", tree("sudo sleep 60"), func(w *world) {
		w.show("[sudo] password for dev:", 900*time.Millisecond)
		w.output(9100*time.Millisecond, func() { w.view.Entered = true })
		w.output(10*time.Second, func() { w.view.Entered = false })
		w.output(10*time.Second, func() { w.view.Entered = true })
		w.expect(t, "awaiting_input@11.2s gone@20.2s")
	})
}

func TestEachKindOfPromptHasItsSwitch(t *testing.T) {
	prompts := map[string]string{"sudo": "[sudo] password for dev:", "ssh": "dev@build's password:", "dnf": "Is this ok [y/N]:"}
	for off, flip := range map[string]func(*config.Screen){
		"sudo": func(s *config.Screen) { s.SudoPrompts = false },
		"ssh":  func(s *config.Screen) { s.SSHPrompts = false },
		"dnf":  func(s *config.Screen) { s.PackagePrompts = false },
	} {
		for tool, line := range prompts {
			inWorld(t, "", tree("ssh build"), func(w *world) {
				w.output(time.Minute, func() { flip(&w.settings); w.view.Text = line })
				if (w.last == nil) != (tool == off) {
					t.Errorf("%s with %s off: got %+v", tool, off, w.last)
				}
			})
		}
	}
}
