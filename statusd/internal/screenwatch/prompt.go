package screenwatch

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"agentlight/internal/config"
	"agentlight/internal/proc"
	"agentlight/internal/status"
	"agentlight/statusd/internal/resolve"
)

const (
	// promptWait spares the user who answers at once.
	promptWait    = time.Second
	maxPromptLine = 300
)

// openPrompt is a plain prompt on the last line. Its text is not kept.
type openPrompt struct {
	wording *wording
	tool    string
	asker   proc.ID
	since   time.Time
}

// plainPrompt returns the observation of a prompt that has waited long enough.
func (f *follower) plainPrompt(now time.Time, settings config.Screen, view View) *resolve.Observation {
	found := f.findPrompt(settings, view)
	if found.wording == nil {
		f.prompt = openPrompt{}
		return nil
	}
	found.since = f.quietSince
	if found.wording == f.prompt.wording && found.asker == f.prompt.asker {
		found.since = f.prompt.since
	}
	f.prompt = found
	if ripe := found.since.Add(promptWait); now.Before(ripe) {
		f.lookBy(ripe)
		return nil
	}
	s := &resolve.Observation{
		Source: status.FromPrompt, Agent: found.tool, AgentName: found.tool, Process: found.asker, Pane: f.Pane,
		State: status.AwaitingInput, Kind: found.wording.kind, Since: found.since, Why: found.wording.why,
	}
	if f.turn.begun() {
		s.Agent, s.AgentName, s.Process = f.agent.name, f.agent.title, f.agent.id
	}
	// sudo runs as root, whose folder cannot be read.
	s.Cwd = cmp.Or(f.table.Cwd(s.Process.PID), f.table.Cwd(f.Root))
	return s
}

func (f *follower) findPrompt(settings config.Screen, view View) openPrompt {
	line := view.LastLine()
	if view.Entered || line == "" || len(line) > maxPromptLine || !strings.ContainsAny(line, ":：?])") {
		return openPrompt{}
	}
	var leaders []proc.Info
	for i := range wordings() {
		w := &wordings()[i]
		if !w.pattern.MatchString(line) {
			continue
		}
		if leaders == nil {
			leaders, _ = f.leaders()
		}
		found, ok := f.asker(w, leaders)
		// An agent's reply can quote any wording, so under one the tool must run.
		if !ok && w.own && f.agent.name == "" && len(leaders) > 0 && !slices.ContainsFunc(leaders, isTmux) {
			found, ok = openPrompt{wording: w, tool: w.tools[0], asker: leaders[0].ID}, true
		}
		if ok && !w.enabled(settings) {
			break
		} else if ok {
			return found
		}
	}
	return openPrompt{}
}

// isTmux finds a client, which shows a pane that is followed in its own right.
func isTmux(p proc.Info) bool { return p.Name == "tmux" || p.Name == "tmux: client" }

// asker finds the tool among the leading processes. A tool that has started
// its command no longer asks for a password: `sudo passwd` is not sudo asking.
func (f *follower) asker(w *wording, leaders []proc.Info) (openPrompt, bool) {
	for _, p := range slices.Backward(leaders) {
		if w.kind == status.Auth && !w.own && slices.ContainsFunc(leaders, func(c proc.Info) bool { return c.Parent == p.PID }) {
			continue
		}
		// npm names its process "npm exec", and python runs dnf and pip.
		title, _, _ := strings.Cut(p.Name, " ")
		names := []string{title}
		if args := f.table.Args(p.PID); len(args) > 1 && strings.HasPrefix(strings.ToLower(p.Name), "python") {
			names = append(names, filepath.Base(args[1]), args[min(2, len(args)-1)])
		}
		for _, name := range names {
			if slices.Contains(w.tools, name) {
				return openPrompt{wording: w, tool: name, asker: p.ID}, true
			}
		}
	}
	return openPrompt{}, false
}

// wording is one way in which a plain tool asks.
type wording struct {
	pattern *regexp.Regexp // for the whole last line
	tools   []string       // the programs that print it; the first names the row if none is found
	own     bool           // nothing else prints it, so it counts through ssh or a container too
	enabled func(config.Screen) bool
	kind    status.Kind
	why     string
}

var wordings = sync.OnceValue(func() []wording {
	const (
		own, common = true, false
		// The stars are sudo's pwfeedback.
		colon    = ` ?[:：] ?\**$`
		password = `(?i)^[\pL' ]{0,40}(password|passwort|passe|contraseña|senha|wachtwoord|hasło|пароль|密码|密碼|パスワード|암호)[^:]{0,80}` + colon
	)
	sudo := func(own bool, pattern string) wording {
		return wording{
			regexp.MustCompile(pattern), []string{"sudo", "sudo-rs", "doas"}, own,
			func(s config.Screen) bool { return s.SudoPrompts }, status.Auth, "sudo is asking for your password",
		}
	}
	ssh := func(own bool, kind status.Kind, why, pattern string) wording {
		return wording{
			regexp.MustCompile(pattern), []string{"ssh", "scp", "sftp", "ssh-add", "ssh-keygen"}, own,
			func(s config.Screen) bool { return s.SSHPrompts }, kind, why,
		}
	}
	packages := func(own bool, pattern string, tools ...string) wording {
		return wording{
			regexp.MustCompile(pattern), tools, own,
			func(s config.Screen) bool { return s.PackagePrompts }, status.Question, "a package manager is asking you to confirm",
		}
	}
	const sshPassword = "ssh is asking for your password"
	return []wording{
		sudo(own, `^\[sudo(: authenticate)?\] [^:]{1,100}`+colon),
		sudo(own, `^doas \(\S+\) password`+colon),
		ssh(own, status.Auth, sshPassword, `^(\S+@\S+'s password|\(\S+@\S+\) (Password|Verification code)[^:]{0,80})`+colon),
		ssh(own, status.Auth, "ssh is asking for your key's passphrase", `^Enter passphrase for key ['"].+['"]`+colon),
		ssh(own, status.Question, "ssh is asking whether to trust a host",
			`^Are you sure you want to continue connecting \(yes/no(/\[fingerprint\])?\)\?$`),
		sudo(common, password),
		ssh(common, status.Auth, sshPassword, password),
		ssh(common, status.Auth, "ssh is asking for your key's passphrase", `^Enter (old )?(passphrase|PIN)( for .+)?`+colon),
		packages(own, `^:: Proceed with (installation|download)\? \[Y/n\]$`, "pacman", "yay", "paru"),
		packages(own, `^Is this ok \[y(/d)?/N\]:$`, "dnf", "dnf5", "yum", "microdnf"),
		packages(common, `(?i)([\[(][yjosд]/[nн](/[^\])]*)?[\])]|\(\[y\]/n\)|\[yes/no\]|Ok to proceed\?)( ?\(y\))? ?[:?]?$`,
			"apt", "apt-get", "aptitude", "nala", "dnf", "dnf5", "yum", "zypper", "pacman", "yay", "paru", "makepkg", "apk",
			"emerge", "xbps-install", "pkg", "port", "brew", "flatpak", "conda", "mamba", "micromamba", "pip", "pip3", "npm", "npx"),
	}
})
