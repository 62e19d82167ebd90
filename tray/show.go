package tray

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"agentlight/internal/files"
	"agentlight/internal/paths"
	"agentlight/internal/watch"
	"agentlight/statusd"
)

// showWait is how long a tray may take to answer.
const showWait = 3 * time.Second

// showRequest is an empty file by which another process asks for the list. The
// tray answers by removing it.
func showRequest(dirs paths.Dirs) string { return filepath.Join(dirs.State, "show") }

// Show opens the list of the tray that runs on these folders.
func Show(dirs paths.Dirs) error {
	if !statusd.Open(dirs).Running() {
		return errors.New("the tray is not running; start it with `agentlight`")
	}
	request := showRequest(dirs)
	if err := files.Write(request, nil, files.WriteOptions{}); err != nil {
		return fmt.Errorf("cannot ask the tray for its list: %w", err)
	}
	for deadline := time.Now().Add(showWait); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if _, err := os.Stat(request); errors.Is(err, fs.ErrNotExist) {
			return nil
		}
	}
	_ = os.Remove(request) // or the next tray would take it for its own
	return errors.New("what runs has no pop-in; `agentlight status` and `agentlight panel` list the sessions")
}

func (t *tray) answerShow() {
	watcher := watch.NewFiles()
	defer watcher.Close()
	watcher.AddFile(showRequest(t.dirs))
	for {
		if os.Remove(showRequest(t.dirs)) == nil {
			t.showSessions()
		}
		select {
		case <-t.ctx.Done():
			return
		case <-watcher.Ready():
			watcher.Take()
		}
	}
}
