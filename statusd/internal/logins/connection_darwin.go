package logins

import (
	"context"
	"net/netip"
	"strconv"
	"strings"
	"time"

	"agentlight/internal/proc"
	"agentlight/internal/subprocess"
)

func hasTerminal(p proc.Info) bool { return p.Foreground > 0 }

// connectionOf returns the ends of the process's first TCP connection. ssh opens its own before any that it forwards.
func connectionOf(pid int) (local, peer netip.AddrPort) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	output, _ := subprocess.Brief(ctx, "/usr/sbin/lsof", "-a", "-p", strconv.Itoa(pid), "-iTCP", "-sTCP:ESTABLISHED", "-nP", "-Fn").Output()
	for line := range strings.Lines(string(output)) {
		if from, to, found := strings.Cut(strings.TrimSpace(line), "->"); found {
			local, _ = netip.ParseAddrPort(strings.TrimPrefix(from, "n"))
			peer, _ = netip.ParseAddrPort(to)
			break
		}
	}
	return local, peer
}
