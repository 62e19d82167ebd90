package logins

import (
	"encoding/binary"
	"net/netip"
	"slices"
	"unsafe"

	"golang.org/x/sys/windows"

	"agentlight/internal/proc"
)

// hasTerminal leaves it to the command line: Windows has no foreground to tell by.
func hasTerminal(proc.Info) bool { return true }

var getTCPTable = windows.NewLazySystemDLL("iphlpapi.dll").NewProc("GetExtendedTcpTable")

// connectionOf returns the ends of the process's only connection over IPv4.
func connectionOf(pid int) (local, peer netip.AddrPort) {
	const connectionsWithOwner, rowSize = 4, 24 // TCP_TABLE_OWNER_PID_CONNECTIONS, MIB_TCPROW_OWNER_PID
	table := make([]byte, 4+4096*rowSize)
	size := uint32(len(table))
	if getTCPTable.Find() != nil {
		return local, peer
	} else if failed, _, _ := getTCPTable.Call(uintptr(unsafe.Pointer(&table[0])), uintptr(unsafe.Pointer(&size)), 0, windows.AF_INET, connectionsWithOwner, 0); failed != 0 {
		return local, peer
	}
	end := func(at []byte) netip.AddrPort {
		return netip.AddrPortFrom(netip.AddrFrom4([4]byte(at)), binary.BigEndian.Uint16(at[4:]))
	}
	for row := range slices.Chunk(table[4:4+rowSize*binary.LittleEndian.Uint32(table)], rowSize) {
		if int(binary.LittleEndian.Uint32(row[20:])) != pid {
			continue
		} else if local.IsValid() { // it forwards others, and its own cannot be told
			return netip.AddrPort{}, netip.AddrPort{}
		}
		local, peer = end(row[4:]), end(row[12:])
	}
	return local, peer
}
