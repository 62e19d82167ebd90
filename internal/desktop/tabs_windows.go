package desktop

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"agentlight/internal/subprocess"
)

// Windows Terminal names a tab after its console's title, and shows its tabs to UI Automation.
// Reading a title means joining that console, which only a helper can afford.

const tabHelper = "tab"

func init() { helpers[tabHelper] = helpWithTab }

func (win32) ChooseTab(ctx context.Context, w Window, pid int) error {
	return askTabHelper(ctx, "choose", w, pid)
}

func (win32) ShowsTab(ctx context.Context, w Window, pid int) bool {
	return askTabHelper(ctx, "shows", w, pid) == nil
}

func askTabHelper(ctx context.Context, verb string, w Window, pid int) error {
	ctx, cancel := context.WithTimeout(ctx, subprocess.Limit)
	defer cancel()
	helper, err := helperCommand(ctx, tabHelper, verb, w.ID, strconv.Itoa(pid))
	if err != nil {
		return err
	}
	helper.SysProcAttr.CreationFlags = windows.DETACHED_PROCESS // a process can have only one console
	output, err := helper.Output()
	if err != nil && len(output) > 0 {
		err = errors.New(strings.TrimSpace(string(output)))
	}
	if err != nil {
		return fmt.Errorf("its tab cannot be chosen: %w", err)
	}
	return nil
}

func helpWithTab(args []string, _ io.Reader, out io.Writer) error {
	var verb string
	var window, pid uintptr
	_, err := fmt.Sscan(strings.Join(args, " "), &verb, &window, &pid)
	if err == nil {
		err = reachTab(verb == "choose", window, pid)
	}
	if err != nil {
		_, _ = fmt.Fprintln(out, err)
	}
	return err
}

var (
	kernel32        = windows.NewLazySystemDLL("kernel32.dll")
	attachConsole   = kernel32.NewProc("AttachConsole")
	getConsoleTitle = kernel32.NewProc("GetConsoleTitleW")
	setConsoleTitle = kernel32.NewProc("SetConsoleTitleW")
)

func reachTab(choose bool, window, pid uintptr) error {
	if joined, _, err := attachConsole.Call(pid); joined == 0 {
		return fmt.Errorf("its console cannot be joined: %w", err)
	}
	var title [1024]uint16
	_, _, _ = getConsoleTitle.Call(uintptr(unsafe.Pointer(&title[0])), uintptr(len(title)))
	c := newCOM()
	tabs := c.tabsOf(window)
	tab := c.onlyTabNamed(tabs, windows.UTF16ToString(title[:]))
	if tab == nil && choose && c.err == nil {
		// Several tabs share the title, so this one gets another for a moment.
		mark := appName + " " + rand.Text()[:6]
		_, _, _ = setConsoleTitle.Call(uintptr(unsafe.Pointer(windows.StringToUTF16Ptr(mark))))
		for end := time.Now().Add(time.Second); tab == nil && time.Now().Before(end); time.Sleep(20 * time.Millisecond) {
			tab = c.onlyTabNamed(tabs, mark)
		}
		_, _, _ = setConsoleTitle.Call(uintptr(unsafe.Pointer(&title[0])))
	}
	if tab == nil && c.err == nil {
		return errors.New("no tab shows its title, as when a tab was renamed or another pane leads it")
	}
	const selectionItemPattern, idSelectionItem = 10010, "a8efa66a-0fda-421a-9194-38021f3578ea"
	item := c.as(get[*comObject](c, tab, method{"GetCurrentPattern", 16}, selectionItemPattern), idSelectionItem)
	if choose {
		c.call(item, method{"Select", 3})
	} else if get[int32](c, item, method{"CurrentIsSelected", 6}) == 0 && c.err == nil {
		return errors.New("another tab is in front")
	}
	return c.err
}

func (c *com) tabsOf(window uintptr) (tabs []*comObject) {
	const (
		classAutomation, idAutomation     = "ff48dba4-60ef-4201-aa87-54103eef594e", "30cbe57d-d9d0-452a-ab13-7ac5ac4825ee"
		controlType, tabItem, descendants = 30003, 50019, 4
		int32Variant                      = 3
	)
	var automation *comObject
	c.function("CoCreateInstance", uintptr(unsafe.Pointer(guid(classAutomation))), 0, windows.CLSCTX_INPROC_SERVER,
		uintptr(unsafe.Pointer(guid(idAutomation))), uintptr(unsafe.Pointer(&automation)))
	var isTab *comObject
	value := [3]uint64{int32Variant, tabItem} // a VARIANT, which 64-bit Windows passes by its address
	c.call(automation, method{"CreatePropertyCondition", 23}, controlType, uintptr(unsafe.Pointer(&value)), uintptr(unsafe.Pointer(&isTab)))
	root := get[*comObject](c, automation, method{"ElementFromHandle", 6}, window)
	found := get[*comObject](c, root, method{"FindAll", 6}, descendants, uintptr(unsafe.Pointer(isTab)))
	for i := range get[int32](c, found, method{"Length", 3}) {
		tabs = append(tabs, get[*comObject](c, found, method{"GetElement", 4}, uintptr(i)))
	}
	return tabs
}

func (c *com) onlyTabNamed(tabs []*comObject, name string) (only *comObject) {
	for _, tab := range tabs {
		if windows.UTF16PtrToString(get[*uint16](c, tab, method{"CurrentName", 23})) != name {
			continue
		} else if only != nil {
			return nil
		}
		only = tab
	}
	return only
}
