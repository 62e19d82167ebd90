package trayicon

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"

	"agentlight/internal/desktop"
)

var (
	user32      = windows.NewLazySystemDLL("user32.dll")
	findWindow  = user32.NewProc("FindWindowExW")
	postMessage = user32.NewProc("PostMessageW")
)

// nextWindow returns the next window of a class, or 0.
func nextWindow(after uintptr, class string) uintptr {
	found, _, _ := findWindow.Call(0, after, uintptr(unsafe.Pointer(windows.StringToUTF16Ptr(class))), 0)
	return found
}

func hasTaskbar() bool { return nextWindow(0, "Shell_TrayWnd") != 0 }

// prepare waits a little for the taskbar, which may come up after us at login:
// systray tries only once. stop ends this thread's message loop, which
// systray.Quit cannot do if it never got its window.
func (*Item) prepare() (stop func()) {
	// A build from source has no manifest, and its menu would be blurred above 100%.
	if declare := user32.NewProc("SetProcessDpiAwarenessContext"); declare.Find() == nil {
		const perMonitorAwareV2 = ^uintptr(3)
		_, _, _ = declare.Call(perMonitorAwareV2)
	}
	for start := time.Now(); time.Since(start) < readyWait && !hasTaskbar(); {
		time.Sleep(200 * time.Millisecond)
	}
	thread := windows.GetCurrentThreadId()
	return func() {
		const wmQuit = 0x12
		_, _, _ = user32.NewProc("PostThreadMessageW").Call(uintptr(thread), wmQuit, 0, 0)
	}
}

func setIconItself(*Icon) bool { return false }

// iconSettings is where Windows 11 notes which icons stay on the taskbar.
const iconSettings = `Control Panel\NotifyIconSettings`

// hidden returns a Hidden if the icon is known to be behind the taskbar's arrow.
func hidden() error {
	program, _ := os.Executable()
	all, err := registry.OpenKey(registry.CURRENT_USER, iconSettings, registry.ENUMERATE_SUB_KEYS)
	if err != nil {
		return err
	}
	defer func() { _ = all.Close() }()
	names, _ := all.ReadSubKeyNames(0)
	for _, name := range names {
		path := iconSettings + `\` + name
		if owner, promoted := readIcon(path); strings.EqualFold(owner, program) && !promoted {
			return Hidden{
				Lack:   desktop.Lack{Cure: desktop.CureOverflow, Minor: true, Cause: errors.New("its icon is behind the taskbar's arrow")},
				Reveal: func() error { return promote(path) },
			}
		}
	}
	return nil
}

func readIcon(path string) (program string, promoted bool) {
	key, err := registry.OpenKey(registry.CURRENT_USER, path, registry.QUERY_VALUE)
	if err != nil {
		return "", false
	}
	defer func() { _ = key.Close() }()
	program, _, _ = key.GetStringValue("ExecutablePath")
	// The id of a known folder stands for such as Program Files.
	if start, rest, _ := strings.Cut(program, `\`); strings.HasPrefix(start, "{") {
		id, _ := windows.GUIDFromString(start)
		folder, _ := windows.KnownFolderPath((*windows.KNOWNFOLDERID)(&id), 0)
		program = folder + `\` + rest
	}
	value, _, _ := key.GetIntegerValue("IsPromoted")
	return program, value == 1
}

func promote(path string) error {
	key, err := registry.OpenKey(registry.CURRENT_USER, path, registry.SET_VALUE)
	if err != nil {
		return err
	}
	return errors.Join(key.SetDWordValue("IsPromoted", 1), key.Close())
}

// systraysWindow gets the icon's and the menu's messages.
func systraysWindow() (uintptr, error) {
	for window := nextWindow(0, "SystrayClass"); window != 0; window = nextWindow(window, "SystrayClass") {
		var pid uint32
		_, _ = windows.GetWindowThreadProcessId(windows.HWND(window), &pid)
		if int(pid) == os.Getpid() {
			return window, nil
		}
	}
	return 0, errRefused
}

func locate() error {
	getRect := windows.NewLazySystemDLL("shell32.dll").NewProc("Shell_NotifyIconGetRect")
	if !hasTaskbar() || getRect.Find() != nil {
		return desktop.NotAllowed("there is no taskbar that tells where its icons are")
	}
	window, err := systraysWindow()
	if err != nil {
		return err
	}
	const systraysID = 100
	icon := struct {
		size   uint32
		window uintptr
		id     uint32
		_      windows.GUID
	}{window: window, id: systraysID}
	icon.size = uint32(unsafe.Sizeof(icon))
	var place windows.Rect
	result, _, _ := getRect.Call(uintptr(unsafe.Pointer(&icon)), uintptr(unsafe.Pointer(&place)))
	_, behindArrow := errors.AsType[Hidden](hidden())
	switch {
	case int32(result) >= 0:
		return nil
	case uint32(result) == uint32(windows.E_NOTIMPL):
		return desktop.NotAllowed("this taskbar does not tell where its icons are")
	case behindArrow:
		return desktop.NotAllowed("it is behind the taskbar's arrow")
	}
	return fmt.Errorf("the taskbar does not have it (%#x)", uint32(result))
}

func pressLast(last *node) error {
	window, err := systraysWindow()
	if err != nil {
		return err
	}
	var id uintptr
	if _, err := fmt.Sscanf(last.item.String(), "MenuItem[%d", &id); err != nil {
		return fmt.Errorf("systray does not tell the entry's id: %w", err)
	}
	const wmCommand = 0x111
	if posted, _, err := postMessage.Call(window, wmCommand, id, 0); posted == 0 {
		return err
	}
	return nil
}
