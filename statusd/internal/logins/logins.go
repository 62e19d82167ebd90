// Package logins finds the user's own ssh to a host, in which they see the agents that run there.
package logins

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"agentlight/internal/proc"
	"agentlight/internal/status"
	"agentlight/internal/terminal"
)

// Client is an interactive ssh on this machine.
type Client struct {
	Process proc.ID
	Host    string
	// Local and Peer are the ends of its connection. They are zero if it has none of its own, as behind a proxy or a master.
	Local, Peer netip.AddrPort
}

// Clients lists the user's ssh processes that have a terminal.
func Clients() (clients []Client) {
	for _, p := range proc.All() {
		if to := DestinationOf(proc.System, p); to != "" && hasTerminal(p) && terminal.SharesHome(p.PID) {
			local, peer := connectionOf(p.PID)
			clients = append(clients, Client{p.ID, Name(to), local, peer})
		}
	}
	return clients
}

// DestinationOf returns where a process logs in, as in "dev@box", or "" if it is no ssh for a person.
func DestinationOf(table proc.Table, p proc.Info) string {
	if strings.TrimSuffix(strings.ToLower(p.Name), ".exe") != "ssh" {
		return ""
	}
	return destinationIn(table.Args(p.PID))
}

// destinationIn reads ssh's command line.
func destinationIn(args []string) (destination string) {
	const takeValues, withoutTerminal = "BbcDEeFIiJLlmOoPpQRSWw", "GNOQTVWfns"
	user, wantsTerminal := "", false
	for i, options := 1, true; i < len(args); i++ {
		switch arg := args[i]; {
		case options && arg == "--":
			options = false
		case options && strings.HasPrefix(arg, "-"):
			for at, letter := range arg[1:] {
				if wantsTerminal = wantsTerminal || letter == 't'; strings.ContainsRune(withoutTerminal, letter) {
					return ""
				} else if strings.ContainsRune(takeValues, letter) {
					value := arg[at+2:]
					if value == "" && i+1 < len(args) {
						i++
						value = args[i]
					}
					if letter == 'l' {
						user = value + "@"
					}
					break
				}
			}
		case destination == "":
			destination = arg
		case wantsTerminal:
			return user + destination
		default: // a command with no terminal, such as git's
			return ""
		}
	}
	if destination == "" {
		return ""
	}
	return user + destination
}

// Name is the host alone, from any way to write a destination for ssh.
func Name(destination string) string {
	if address, err := url.Parse(destination); err == nil && address.Scheme == "ssh" {
		destination = address.Hostname()
	}
	return strings.ToLower(destination[strings.LastIndexByte(destination, '@')+1:])
}

// ErrNone means that no ssh on this machine shows the session.
var ErrNone = errors.New("no ssh on this machine shows it")

// Match pairs an ssh on this machine with the login on the host that shows a session. It never
// guesses between several. where is nil for a host that does not tell, and then the login is zero.
func Match(host string, clients []Client, where *status.Whereabouts) (Client, status.Login, error) {
	named := slices.DeleteFunc(slices.Clone(clients), func(c Client) bool { return c.Host != Name(host) })
	var logins []status.Login
	if where != nil {
		logins = slices.Clone(where.Logins)
	}
	// The clients of a master share its connection, so that does not tell them apart.
	if len(named) < 2 || !slices.ContainsFunc(named, func(c Client) bool { return !c.Local.IsValid() }) {
		for _, showing := range []bool{true, false} {
			for _, login := range logins {
				if i := slices.IndexFunc(clients, func(c Client) bool { return c.carries(login, Name(host)) }); i >= 0 && login.Showing == showing {
					return clients[i], login, nil
				}
			}
		}
	}
	logins = slices.DeleteFunc(logins, func(l status.Login) bool { return l.Stranger || len(named) == 1 && named[0].rulesOut(l) })
	switch {
	case len(named) == 0 || where != nil && len(logins) == 0:
		return Client{}, status.Login{}, fmt.Errorf("%w; open it with: %s", ErrNone, attachCommand(host, where))
	case len(named) > 1 || len(logins) > 1:
		return Client{}, status.Login{}, fmt.Errorf("several logins go to %s, and nothing tells which of them shows it; agentlight does not guess", host)
	}
	return named[0], append(logins, status.Login{})[0], nil
}

// carries compares the whole connection, or for an ssh that names the host only its port, which most routers leave as it is.
func (c Client) carries(login status.Login, host string) bool {
	client, _ := netip.ParseAddrPort(login.Client)
	return c.Local.IsValid() && c.Local.Port() == client.Port() && (c.Host == host && !login.Stranger || c.Local == client && c.Peer.String() == login.Server)
}

// rulesOut reports whether a login is surely another connection, such as one that died while this
// machine slept: nothing on the way changes the addresses, and yet its port differs.
func (c Client) rulesOut(login status.Login) bool {
	client, _ := netip.ParseAddrPort(login.Client)
	return c.Local.IsValid() && c.Peer.String() == login.Server && c.Local.Addr() == client.Addr() && c.Local != client
}

var plainCharacters = regexp.MustCompile(`^[\w/%][\w./%-]*$`)

// isPlainWord says what may come from a host into a command for the user: no shell on either side reads anything into it.
// The length is no part of the pattern, where it would take 200 KB and a millisecond at each start.
func isPlainWord(word string) bool { return len(word) <= 201 && plainCharacters.MatchString(word) }

func attachCommand(host string, where *status.Whereabouts) string {
	switch {
	case where == nil || !isPlainWord(where.Server) || !isPlainWord(where.Pane):
	case where.Multiplexer == "tmux":
		return "ssh -t " + host + " tmux -S " + where.Server + " attach -t " + where.Pane
	case where.Multiplexer == "zellij":
		return "ssh -t " + host + " zellij attach " + where.Server
	}
	return "ssh " + host
}
