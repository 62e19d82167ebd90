package window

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

	"agentlight/internal/desktop/helper"
	"agentlight/internal/desktop/internal/com"
	"agentlight/internal/subprocess"
)

// Windows Terminal names a tab after its console's title, and shows its tabs to UI Automation.
// Reading a title means joining that console, which only a helper can afford.

const tabHelper = "tab"

func init() { helper.Register(tabHelper, helpWithTab) }

func (win32) ChooseTab(ctx context.Context, w Window, pid int) error {
	return askTabHelper(ctx, "choose", w, pid)
}

func (win32) ShowsTab(ctx context.Context, w Window, pid int) bool {
	return askTabHelper(ctx, "shows", w, pid) == nil
}

func askTabHelper(ctx context.Context, verb string, w Window, pid int) error {
	ctx, cancel := context.WithTimeout(ctx, subprocess.Limit)
	defer cancel()
	process, err := helper.Command(ctx, tabHelper, verb, w.ID, strconv.Itoa(pid))
	if err != nil {
		return err
	}
	process.SysProcAttr.CreationFlags = windows.DETACHED_PROCESS // a process can have only one console
	output, err := process.Output()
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
	c := com.New()
	tabs := tabsOf(c, window)
	tab := onlyTabNamed(c, tabs, windows.UTF16ToString(title[:]))
	if tab == nil && choose && c.Err == nil {
		// Several tabs share the title, so this one gets another for a moment.
		mark := "agentlight " + rand.Text()[:6]
		_, _, _ = setConsoleTitle.Call(uintptr(unsafe.Pointer(windows.StringToUTF16Ptr(mark))))
		for end := time.Now().Add(time.Second); tab == nil && time.Now().Before(end); time.Sleep(20 * time.Millisecond) {
			tab = onlyTabNamed(c, tabs, mark)
		}
		_, _, _ = setConsoleTitle.Call(uintptr(unsafe.Pointer(&title[0])))
	}
	if tab == nil && c.Err == nil {
		return errors.New("no tab shows its title, as when a tab was renamed or another pane leads it")
	}
	const selectionItemPattern, idSelectionItem = 10010, "a8efa66a-0fda-421a-9194-38021f3578ea"
	item := c.As(com.Get[*com.Object](c, tab, com.Method{Name: "GetCurrentPattern", Slot: 16}, selectionItemPattern), idSelectionItem)
	if choose {
		c.Call(item, com.Method{Name: "Select", Slot: 3})
	} else if com.Get[int32](c, item, com.Method{Name: "CurrentIsSelected", Slot: 6}) == 0 && c.Err == nil {
		return errors.New("another tab is in front")
	}
	return c.Err
}

func tabsOf(c *com.Calls, window uintptr) (tabs []*com.Object) {
	const (
		classAutomation, idAutomation     = "ff48dba4-60ef-4201-aa87-54103eef594e", "30cbe57d-d9d0-452a-ab13-7ac5ac4825ee"
		controlType, tabItem, descendants = 30003, 50019, 4
		int32Variant                      = 3
	)
	var automation *com.Object
	c.Function("CoCreateInstance", uintptr(unsafe.Pointer(com.GUID(classAutomation))), 0, windows.CLSCTX_INPROC_SERVER,
		uintptr(unsafe.Pointer(com.GUID(idAutomation))), uintptr(unsafe.Pointer(&automation)))
	var isTab *com.Object
	value := [3]uint64{int32Variant, tabItem} // a VARIANT, which 64-bit Windows passes by its address
	c.Call(automation, com.Method{Name: "CreatePropertyCondition", Slot: 23}, controlType, uintptr(unsafe.Pointer(&value)), uintptr(unsafe.Pointer(&isTab)))
	root := com.Get[*com.Object](c, automation, com.Method{Name: "ElementFromHandle", Slot: 6}, window)
	found := com.Get[*com.Object](c, root, com.Method{Name: "FindAll", Slot: 6}, descendants, uintptr(unsafe.Pointer(isTab)))
	for i := range com.Get[int32](c, found, com.Method{Name: "Length", Slot: 3}) {
		tabs = append(tabs, com.Get[*com.Object](c, found, com.Method{Name: "GetElement", Slot: 4}, uintptr(i)))
	}
	return tabs
}

func onlyTabNamed(c *com.Calls, tabs []*com.Object, name string) (only *com.Object) {
	for _, tab := range tabs {
		if windows.UTF16PtrToString(com.Get[*uint16](c, tab, com.Method{Name: "CurrentName", Slot: 23})) != name {
			continue
		} else if only != nil {
			return nil
		}
		only = tab
	}
	return only
}
