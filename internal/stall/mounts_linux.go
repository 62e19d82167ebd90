package stall

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Reach returns path once each FUSE mount on the way to it has answered, which may be never.
// A read calls it for each file that it touches, as in os.Stat(stall.Reach(file)); for the
// path that the read was started with, that has been done.
//
// When a FUSE server such as sshfs has taken a request and gives no reply, not even SIGKILL frees
// the thread that asked, and its process cannot exit. So a child process asks first.
func Reach(path string) string {
	if !filepath.IsAbs(path) {
		return path
	}
	mounts := networkMounts()
	if !slices.ContainsFunc(mounts, func(m *mount) bool { return m.fuse }) {
		return path
	}
	const maxLinks = 40
	at, rest := "/", path
	for links := 0; rest != "" && links < maxLinks; {
		var name string
		name, rest, _ = strings.Cut(rest, "/")
		next := filepath.Join(at, name)
		for _, m := range mounts {
			if m.fuse && m.point == next {
				m.awaitAnswer(filepath.Join(next, rest))
			}
		}
		switch target, err := os.Readlink(next); {
		case errors.Is(err, syscall.EINVAL): // no link
			at = next
		case err != nil:
			return path
		case filepath.IsAbs(target):
			at, rest, links = "/", target+"/"+rest, links+1
		default:
			rest, links = target+"/"+rest, links+1
		}
	}
	return path
}

// mount is a file system whose server may stop answering.
type mount struct {
	id, point string
	fuse      bool

	asking   sync.Mutex
	answered time.Time
}

// trustFor is how long a mount's answer and the list of mounts stand, so that a burst of reads asks once.
const trustFor = 100 * time.Millisecond

func (m *mount) awaitAnswer(path string) {
	m.asking.Lock()
	defer m.asking.Unlock()
	if time.Since(m.answered) < trustFor {
		return
	}
	// The kernel never answers `stat -f` from its cache. Any outcome will do, an error too.
	child, err := os.StartProcess("/bin/sh", []string{"sh", "-c", `exec stat -f -- "$@" >/dev/null 2>&1`, "sh", m.point, path},
		&os.ProcAttr{Dir: "/", Sys: &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}})
	if err == nil {
		_, _ = child.Wait()
	}
	m.answered = time.Now()
}

// networkMountOf goes by the path's text alone, since following a link could block.
func networkMountOf(path string) (point string) {
	if !filepath.IsAbs(path) {
		return ""
	}
	for _, m := range networkMounts() {
		if rest, below := strings.CutPrefix(path, m.point); below && (rest == "" || rest[0] == '/') && len(m.point) > len(point) {
			point = m.point
		}
	}
	return point
}

const mountList = "/proc/self/mountinfo"

var table struct {
	sync.Mutex
	changes []unix.PollFd // the open list, on which the kernel flags each mount and unmount
	mounts  []*mount
	checked time.Time
}

func networkMounts() []*mount {
	table.Lock()
	defer table.Unlock()
	if time.Since(table.checked) < trustFor {
		return table.mounts
	}
	table.checked = time.Now()
	if table.changes == nil {
		fd, err := unix.Open(mountList, unix.O_RDONLY|unix.O_CLOEXEC, 0)
		if err != nil {
			return nil
		}
		table.changes = []unix.PollFd{{Fd: int32(fd), Events: unix.POLLPRI}}
	} else if changed, _ := unix.Poll(table.changes, 0); changed == 0 {
		return table.mounts
	}
	if list, err := os.ReadFile(mountList); err == nil {
		table.mounts = parseMounts(string(list), table.mounts)
	}
	return table.mounts
}

var networkTypes = []string{"fuse", "nfs", "nfs4", "cifs", "smb3", "9p", "ceph", "afs", "virtiofs", "lustre"}

// parseMounts reads lines of the form "ID PARENT DEVICE ROOT POINT OPTIONS… - TYPE[.SUBTYPE] …", and keeps the known mounts that remain.
func parseMounts(list string, known []*mount) (mounts []*mount) {
	for line := range strings.Lines(list) {
		head, tail, _ := strings.Cut(line, " - ")
		kind, _, _ := strings.Cut(tail, " ")
		kind, _, _ = strings.Cut(kind, ".")
		fields := strings.Split(head, " ")
		// If the root stalls, nothing runs anyway.
		if len(fields) < 5 || fields[4] == "/" || !slices.Contains(networkTypes, kind) {
			continue
		}
		point := strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`).Replace(fields[4])
		next := &mount{id: fields[0], point: point, fuse: kind == "fuse"}
		if i := slices.IndexFunc(known, func(m *mount) bool { return m.id == next.id && m.point == point }); i >= 0 {
			next = known[i]
		}
		mounts = append(mounts, next)
	}
	return mounts
}
