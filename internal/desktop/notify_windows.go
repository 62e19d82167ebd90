package desktop

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"
)

const centreCure = "they need Windows 10 or later"

var errNoCentre = errors.New("this Windows has no toast notifications")

// The interfaces of Windows.UI.Notifications and Windows.Data.Xml.Dom.
const (
	toastManager       = "Windows.UI.Notifications.ToastNotificationManager"
	idManager          = "50ac103f-d235-4598-bbef-98fe4d1a3ad4"
	idManagerHistory   = "7ab93c52-0e48-4750-ba9d-1a4113981847"
	idHistoryReader    = "3bc3d253-2f31-4092-9129-8ad5abf067da"
	idToastFactory     = "04124b20-82c6-4229-b109-fd9ed4662b53"
	idTaggedToast      = "9dfb9fd1-143a-490e-90bf-b9fba7132de7"
	idDocument         = "f7f3a506-1e87-42d6-bcfb-b8c809fa5494"
	idDocumentIO       = "6cd0e74e-ee65-4489-9ebf-ca43e87ba637"
	idActivatedHandler = "ab54de2d-97d9-5528-b6ad-105afe156530"
	idUnknown          = "00000000-0000-0000-c000-000000000046"
	idAgile            = "94ea2b94-e9cc-49e0-c0ff-ee64ca8f5b90"
)

func init() { helpers[centreHelper] = helpNotify }

// toasts is Windows' notification centre.
type toasts struct {
	app                        uintptr // our name, which is also each toast's group
	notifier, factory, history *comObject
	handler                    *comObject
	shown                      map[string]*comObject // a toast tells of a click only while it lives
	pictures                   string                // a folder; a toast takes its picture from a file
}

func helpNotify(_ []string, in io.Reader, out io.Writer) error {
	c, replies := newCOM(), &replier{out: out}
	t := &toasts{app: c.hstring(appName), shown: map[string]*comObject{}}
	manager := c.factory(toastManager, idManager)
	if c.err != nil {
		replies.send(centreReply{Failure: errNoCentre.Error()})
		return c.err
	}
	c.err = register()
	t.notifier = get[*comObject](c, manager, method{"CreateToastNotifierWithId", 7}, t.app)
	t.history = get[*comObject](c, c.factory(toastManager, idManagerHistory), method{"History", 6})
	t.factory = c.factory("Windows.UI.Notifications.ToastNotification", idToastFactory)
	if c.err != nil {
		replies.send(centreReply{Failure: c.err.Error()})
		return c.err
	}
	clickedToast = func(toast *comObject) {
		// The click may have earned this process the right to raise a window, but its parent does that.
		_, _, _ = allowSetForeground.Call(uintptr(os.Getppid()))
		replies.clicked(new(com).tagOf(toast))
	}
	t.handler = activatedHandler()
	if folder, err := os.MkdirTemp("", "agentlight-toasts-"); err == nil {
		t.pictures = folder
		defer func() { _ = os.RemoveAll(folder) }()
	}
	return serveCentre(t, in, replies)
}

var clickedToast func(toast *comObject)

// activatedHandler is a COM object of our own, which lives as long as the process.
var activatedHandler = sync.OnceValue(func() *comObject {
	keep := windows.NewCallback(func(*comObject) uintptr { return 1 })
	return &comObject{methods: &[64]uintptr{
		windows.NewCallback(func(self *comObject, id *windows.GUID, answer *uintptr) uintptr {
			if *id != *guid(idUnknown) && *id != *guid(idAgile) && *id != *guid(idActivatedHandler) {
				*answer = 0
				return uintptr(windows.E_NOINTERFACE)
			}
			*answer = uintptr(unsafe.Pointer(self))
			return 0
		}),
		keep, keep, // AddRef and Release
		windows.NewCallback(func(_, toast, _ *comObject) uintptr { clickedToast(toast); return 0 }),
	}}
})

func (c *com) tagOf(toast *comObject) string {
	tagged := c.as(toast, idTaggedToast)
	defer release(tagged)
	tag := get[uintptr](c, tagged, method{"Tag", 7})
	read := combase.NewProc("WindowsGetStringRawBuffer")
	if c.err != nil || read.Find() != nil {
		return ""
	}
	units, _, _ := read.Call(tag, 0)
	return windows.UTF16PtrToString(*(**uint16)(unsafe.Pointer(&units)))
}

// permission is granted unless Windows says otherwise: until the first toast, asking fails.
func (t *toasts) permission(bool) (permission, error) {
	const enabled = 0
	if get[int32](new(com), t.notifier, method{"Setting", 8}) != enabled {
		return refused, nil
	}
	return granted, nil
}

func (t *toasts) post(n note) error {
	picture := filepath.Join(t.pictures, n.ID+".png")
	if t.pictures == "" || n.Icon == nil || os.WriteFile(picture, n.Icon, 0o600) != nil {
		picture = ""
	}
	c := new(com)
	var instance *comObject
	c.function("RoActivateInstance", c.hstring("Windows.Data.Xml.Dom.XmlDocument"), uintptr(unsafe.Pointer(&instance)))
	loader, document := c.as(instance, idDocumentIO), c.as(instance, idDocument)
	c.call(loader, method{"LoadXml", 6}, c.hstring(toastXML(n.Title, n.Body, picture, n.Sound, n.Sticky)))
	toast := get[*comObject](c, t.factory, method{"CreateToastNotification", 6}, uintptr(unsafe.Pointer(document)))
	tagged := c.as(toast, idTaggedToast)
	defer release(instance, loader, document, tagged)
	c.call(tagged, method{"SetTag", 6}, c.hstring(n.ID))
	c.call(tagged, method{"SetGroup", 8}, t.app)
	get[int64](c, toast, method{"AddActivated", 11}, uintptr(unsafe.Pointer(t.handler)))
	c.call(t.notifier, method{"Show", 6}, uintptr(unsafe.Pointer(toast)))
	release(t.shown[n.ID])
	t.shown[n.ID] = toast
	return c.err
}

func (t *toasts) remove(id string) error {
	c := new(com)
	c.call(t.history, method{"RemoveGroupedTagWithId", 8}, c.hstring(id), t.app, t.app)
	release(t.shown[id])
	delete(t.shown, id)
	return c.err
}

// listed is empty if Windows does not know our name yet.
func (t *toasts) listed() (ids []string, err error) {
	c := new(com)
	list := get[*comObject](c, c.as(t.history, idHistoryReader), method{"GetHistoryWithId", 7}, t.app)
	if c.err != nil {
		return nil, nil
	}
	for i := range get[uint32](c, list, method{"Size", 7}) {
		ids = append(ids, c.tagOf(get[*comObject](c, list, method{"GetAt", 6}, uintptr(i))))
	}
	return ids, c.err
}
