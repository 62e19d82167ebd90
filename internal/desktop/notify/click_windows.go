package notify

import (
	"errors"
	"io"
	"regexp"
	"sync"

	"golang.org/x/sys/windows"

	"agentlight/internal/desktop/helper"
)

// Windows tells a program with no package of a click only while the banner shows, but it opens a
// toast's link from the notification centre too. The link starts a short-lived copy of this
// program, which signals an event that the helper for notifications waits on.

const clickHelper, clickScheme = "click", appName

func init() { helper.Register(clickHelper, passOnClick) }

// clickLink is all that is taken, since a web page can open such a link too.
var clickLink = regexp.MustCompile(`^` + clickScheme + `:([0-9a-f]{16})/?$`)

func clickEvent(id string) *uint16 { return windows.StringToUTF16Ptr(`Local\agentlight-click-` + id) }

func passOnClick(args []string, _ io.Reader, _ io.Writer) error {
	var link []string
	if len(args) == 1 {
		link = clickLink.FindStringSubmatch(args[0])
	}
	if link == nil {
		return errors.New("that is not the link of a notification")
	}
	event, err := windows.OpenEvent(windows.EVENT_MODIFY_STATE, false, clickEvent(link[1]))
	if err != nil {
		return errors.New("nothing waits for that notification any more")
	}
	// The click has earned this process the right to raise a window, but the tray does that.
	const anyProcess = 0xffffffff
	_, _, _ = windows.NewLazySystemDLL("user32.dll").NewProc("AllowSetForegroundWindow").Call(anyProcess)
	return errors.Join(windows.SetEvent(event), windows.CloseHandle(event))
}

// clickWaiter waits for a click on each of the toasts that can take one.
type clickWaiter struct {
	tell func(id string)

	mu     sync.Mutex
	events map[string]windows.Handle
}

// await returns the link for a toast, or "" if no click on it could be heard.
func (w *clickWaiter) await(id string) (link string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if _, waiting := w.events[id]; !waiting {
		// An event of that name may still be closing, which comes as an error beside a good handle.
		event, _ := windows.CreateEvent(nil, 0, 0, clickEvent(id))
		if event == 0 {
			return ""
		}
		if w.events == nil {
			w.events = map[string]windows.Handle{}
		}
		w.events[id] = event
		go w.wait(id, event)
	}
	return clickScheme + ":" + id
}

func (w *clickWaiter) wait(id string, event windows.Handle) {
	_, err := windows.WaitForSingleObject(event, windows.INFINITE)
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.events[id] == event {
		delete(w.events, id)
		if err == nil {
			w.tell(id)
		}
	}
	_ = windows.CloseHandle(event)
}

// forget ends the wait for a toast that has been taken back.
func (w *clickWaiter) forget(id string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if event, waiting := w.events[id]; waiting {
		delete(w.events, id)
		_ = windows.SetEvent(event)
	}
}
