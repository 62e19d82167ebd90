// Package iconfiles finds our icons among the files that libraries keep. systray and beeep save each picture
// under its hash, in folders that they share with other programs, and never delete it. So our pictures carry a mark.
package iconfiles

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agentlight/internal/files"
)

const (
	// mark is the type and the content of a PNG's text chunk.
	mark = "tEXt" + "Software\x00agentlight"
	// headerSize covers a PNG's signature and the chunk that must come first.
	headerSize = 33
	maxIcon    = 1 << 20
)

// Marked returns a PNG that shows the same, and that Remove knows for ours.
func Marked(png []byte) []byte {
	chunk := binary.BigEndian.AppendUint32(nil, uint32(len(mark)-len("tEXt")))
	chunk = binary.BigEndian.AppendUint32(append(chunk, mark...), crc32.ChecksumIEEE([]byte(mark)))
	return slices.Concat(png[:headerSize], chunk, png[headerSize:])
}

// Remove deletes the marked icons that the libraries have saved. One that cannot be deleted does no harm.
func Remove() {
	removeMarked(os.TempDir(), "systray_temp_icon_")
	cache, _ := os.UserCacheDir() // without one, beeep uses the other
	for _, parent := range []string{cache, os.TempDir()} {
		if folder := filepath.Join(parent, "beeep"); parent != "" && removeMarked(folder, "") {
			_ = os.Remove(folder) // it stays if another program's icons are in it
		}
	}
}

func removeMarked(folder, prefix string) (removed bool) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if !entry.Type().IsRegular() || !strings.HasPrefix(entry.Name(), prefix) {
			continue
		}
		path := filepath.Join(folder, entry.Name())
		if data, err := files.Read(path, maxIcon); err == nil && bytes.Contains(data, []byte(mark)) {
			removed = os.Remove(path) == nil || removed
		}
	}
	return removed
}
