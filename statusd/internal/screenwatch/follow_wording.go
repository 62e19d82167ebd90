package screenwatch

import (
	"regexp"
	"sync"

	"agentlight/internal/config"
	"agentlight/internal/status"
)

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
