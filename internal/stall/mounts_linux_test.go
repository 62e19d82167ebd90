package stall

import (
	"fmt"
	"testing"
)

func TestOnlyMountsWithAServerAreListed(t *testing.T) {
	var got string
	for _, m := range parseMounts(`21 1 0:20 / / rw - fuse.fuse-overlayfs overlay rw
22 21 8:1 / /home rw shared:1 - ext4 /dev/sda1 rw
23 22 0:40 / /home/dev/far\040away rw shared:2 master:1 - fuse.sshfs box: rw
24 21 8:2 / /media/stick rw - fuseblk /dev/sdb1 rw
25 21 0:41 / /srv rw - nfs4 box:/srv rw
`, nil) {
		got += fmt.Sprintf("%s %v\n", m.point, m.fuse)
	}
	if want := "/home/dev/far away true\n/srv false\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
