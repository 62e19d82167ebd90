package logins

import (
	"encoding/binary"
	"encoding/hex"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"agentlight/internal/proc"
)

func hasTerminal(p proc.Info) bool { return p.Foreground > 0 }

// connectionOf returns the ends of the process's first TCP connection. ssh opens its own before any that it forwards.
func connectionOf(pid int) (local, peer netip.AddrPort) {
	const established = "01"
	folder := "/proc/" + strconv.Itoa(pid)
	var tables string
	for _, name := range []string{"tcp", "tcp6"} {
		table, _ := os.ReadFile(filepath.Join(folder, "net", name))
		tables += string(table)
	}
	for descriptor := range 16 {
		target, _ := os.Readlink(filepath.Join(folder, "fd", strconv.Itoa(descriptor)))
		inode, isSocket := strings.CutPrefix(strings.TrimSuffix(target, "]"), "socket:[")
		if !isSocket {
			continue
		}
		for line := range strings.Lines(tables) {
			if fields := strings.Fields(line); len(fields) > 9 && fields[9] == inode && fields[3] == established {
				return kernelAddress(fields[1]), kernelAddress(fields[2])
			}
		}
	}
	return local, peer
}

// kernelAddress reads "0100007F:0016", in which each four bytes of the address are a number in the machine's own order.
func kernelAddress(s string) netip.AddrPort {
	digits, portDigits, _ := strings.Cut(s, ":")
	raw, _ := hex.DecodeString(digits[:len(digits)/8*8])
	for word := range slices.Chunk(raw, 4) {
		binary.NativeEndian.PutUint32(word, binary.BigEndian.Uint32(word))
	}
	address, _ := netip.AddrFromSlice(raw)
	port, _ := strconv.ParseUint(portDigits, 16, 16)
	return netip.AddrPortFrom(address.Unmap(), uint16(port))
}
