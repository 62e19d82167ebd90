package notify

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"unsafe"

	"golang.org/x/sys/windows"

	"agentlight/internal/desktop/helper"
	"agentlight/internal/desktop/internal/com"
)

const centreCure = "they need Windows 10 or later"

var errNoCentre = errors.New("this Windows has no toast notifications")

// The interfaces of Windows.UI.Notifications and Windows.Data.Xml.Dom.
const (
	toastManager     = "Windows.UI.Notifications.ToastNotificationManager"
	idManager        = "50ac103f-d235-4598-bbef-98fe4d1a3ad4"
	idManagerHistory = "7ab93c52-0e48-4750-ba9d-1a4113981847"
	idHistoryReader  = "3bc3d253-2f31-4092-9129-8ad5abf067da"
	idToastFactory   = "04124b20-82c6-4229-b109-fd9ed4662b53"
	idTaggedToast    = "9dfb9fd1-143a-490e-90bf-b9fba7132de7"
	idDocument       = "f7f3a506-1e87-42d6-bcfb-b8c809fa5494"
	idDocumentIO     = "6cd0e74e-ee65-4489-9ebf-ca43e87ba637"
)

func init() { helper.Register(centreHelper, helpNotify) }

// toasts is Windows' notification centre.
type toasts struct {
	app                        uintptr // our name, which is also each toast's group
	notifier, factory, history *com.Object
	clicks                     clickWaiter
	pictures                   string // a folder; a toast takes its picture from a file
}

func helpNotify(_ []string, in io.Reader, out io.Writer) error {
	c, replies := com.New(), &replier{out: out}
	t := &toasts{app: c.HString(appName), clicks: clickWaiter{tell: replies.clicked}}
	manager := c.Factory(toastManager, idManager)
	if c.Err != nil {
		replies.send(centreReply{Failure: errNoCentre.Error()})
		return c.Err
	}
	c.Err = register()
	t.notifier = com.Get[*com.Object](c, manager, com.Method{Name: "CreateToastNotifierWithId", Slot: 7}, t.app)
	t.history = com.Get[*com.Object](c, c.Factory(toastManager, idManagerHistory), com.Method{Name: "History", Slot: 6})
	t.factory = c.Factory("Windows.UI.Notifications.ToastNotification", idToastFactory)
	if c.Err != nil {
		replies.send(centreReply{Failure: c.Err.Error()})
		return c.Err
	}
	if folder, err := os.MkdirTemp("", "agentlight-toasts-"); err == nil {
		t.pictures = folder
		defer func() { _ = os.RemoveAll(folder) }()
	}
	return serveCentre(t, in, replies)
}

var readHString = windows.NewLazySystemDLL("combase.dll").NewProc("WindowsGetStringRawBuffer")

func tagOf(c *com.Calls, toast *com.Object) string {
	tagged := c.As(toast, idTaggedToast)
	defer com.Release(tagged)
	tag := com.Get[uintptr](c, tagged, com.Method{Name: "Tag", Slot: 7})
	if c.Err != nil || readHString.Find() != nil {
		return ""
	}
	units, _, _ := readHString.Call(tag, 0)
	return windows.UTF16PtrToString(*(**uint16)(unsafe.Pointer(&units)))
}

// permission is granted unless Windows says otherwise: until the first toast, asking fails.
func (t *toasts) permission(bool) (permission, error) {
	const enabled = 0
	if com.Get[int32](new(com.Calls), t.notifier, com.Method{Name: "Setting", Slot: 8}) != enabled {
		return refused, nil
	}
	return granted, nil
}

func (t *toasts) post(n note) error {
	picture := filepath.Join(t.pictures, n.ID+".png")
	if t.pictures == "" || n.Icon == nil || os.WriteFile(picture, n.Icon, 0o600) != nil {
		picture = ""
	}
	link := ""
	if n.Clickable {
		link = t.clicks.await(n.ID)
	}
	c := new(com.Calls)
	var instance *com.Object
	c.Function("RoActivateInstance", c.HString("Windows.Data.Xml.Dom.XmlDocument"), uintptr(unsafe.Pointer(&instance)))
	loader, document := c.As(instance, idDocumentIO), c.As(instance, idDocument)
	c.Call(loader, com.Method{Name: "LoadXml", Slot: 6}, c.HString(toastXML(n.Title, n.Body, picture, link, n.Sound, n.Sticky)))
	toast := com.Get[*com.Object](c, t.factory, com.Method{Name: "CreateToastNotification", Slot: 6}, uintptr(unsafe.Pointer(document)))
	tagged := c.As(toast, idTaggedToast)
	defer com.Release(instance, loader, document, tagged, toast)
	c.Call(tagged, com.Method{Name: "SetTag", Slot: 6}, c.HString(n.ID))
	c.Call(tagged, com.Method{Name: "SetGroup", Slot: 8}, t.app)
	c.Call(t.notifier, com.Method{Name: "Show", Slot: 6}, uintptr(unsafe.Pointer(toast)))
	return c.Err
}

func (t *toasts) remove(id string) error {
	t.clicks.forget(id)
	c := new(com.Calls)
	c.Call(t.history, com.Method{Name: "RemoveGroupedTagWithId", Slot: 8}, c.HString(id), t.app, t.app)
	return c.Err
}

// listed is empty if Windows does not know our name yet.
func (t *toasts) listed() (ids []string, err error) {
	c := new(com.Calls)
	list := com.Get[*com.Object](c, c.As(t.history, idHistoryReader), com.Method{Name: "GetHistoryWithId", Slot: 7}, t.app)
	if c.Err != nil {
		return nil, nil
	}
	for i := range com.Get[uint32](c, list, com.Method{Name: "Size", Slot: 7}) {
		ids = append(ids, tagOf(c, com.Get[*com.Object](c, list, com.Method{Name: "GetAt", Slot: 6}, uintptr(i))))
	}
	return ids, c.Err
}
