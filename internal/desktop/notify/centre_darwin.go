package notify

import (
	"errors"
	"io"
	"strings"
	"time"
	"unsafe"

	"github.com/ebitengine/purego"
	"github.com/ebitengine/purego/objc"

	"agentlight/internal/appkit"
	"agentlight/internal/desktop/helper"
)

const centreCure = "start agentlight.app, which `make install` builds"

var errNoCentre = errors.New("macOS gives its notification centre only to agentlight.app")

func init() { helper.Register(centreHelper, helpNotify) }

// userNotifications is UNUserNotificationCenter.
type userNotifications struct{ centre objc.ID }

func helpNotify(_ []string, in io.Reader, out io.Writer) error {
	var c userNotifications
	replies := &replier{out: out}
	err := appkit.Run(appkit.Accessory, func() error { return c.open(replies.clicked) }, func() error { return serveCentre(c, in, replies) })
	if err != nil {
		replies.send(centreReply{Failure: err.Error()})
	}
	return err
}

func (c *userNotifications) open(clicked func(id string)) error {
	// Outside a bundle the centre throws an exception, which Go cannot catch.
	bundle := appkit.Send(appkit.Class("NSBundle"), "mainBundle")
	if appkit.Send(bundle, "bundleIdentifier") == 0 || !strings.HasSuffix(appkit.Text(appkit.Send(bundle, "bundlePath")), ".app") {
		return errNoCentre
	}
	if err := appkit.Load("UserNotifications"); err != nil {
		return err
	}
	delegate, err := objc.RegisterClass("AgentlightNotifications", objc.GetClass("NSObject"), nil, nil, []objc.MethodDef{{
		Cmd: objc.RegisterName("userNotificationCenter:didReceiveNotificationResponse:withCompletionHandler:"),
		Fn: func(_ objc.ID, _ objc.SEL, _, response objc.ID, done unsafe.Pointer) {
			_ = appkit.Do(func() { clicked(identifierOf(appkit.Send(response, "notification"))) })
			callBlock(done, 0)
		},
	}, {
		// Without this, macOS drops what comes while it counts us as the application in front.
		Cmd: objc.RegisterName("userNotificationCenter:willPresentNotification:withCompletionHandler:"),
		Fn: func(_ objc.ID, _ objc.SEL, _, _ objc.ID, done unsafe.Pointer) {
			const sound, list, banner = 1 << 1, 1 << 3, 1 << 4
			callBlock(done, sound|list|banner)
		},
	}})
	if err != nil {
		return err
	}
	c.centre = appkit.Send(appkit.Send(appkit.Class("UNUserNotificationCenter"), "currentNotificationCenter"), "retain")
	appkit.Send(c.centre, "setDelegate:", appkit.Send(objc.ID(delegate), "new"))
	return nil
}

// callBlock calls one of the system's blocks; purego calls only its own. A block that takes no argument ignores it.
func callBlock(block unsafe.Pointer, argument uintptr) {
	type layout struct {
		_      uintptr
		_      [2]int32
		invoke uintptr
	}
	if block != nil {
		purego.SyscallN((*layout)(block).invoke, uintptr(block), argument)
	}
}

func identifierOf(notification objc.ID) string {
	return appkit.Text(appkit.Send(appkit.Send(notification, "request"), "identifier"))
}

var errNoAnswer = errors.New("the notification centre does not answer")

// await sends a message whose last argument is a handler, and waits until that has called finish.
func (c userNotifications) await(selector string, handler func(finish func(read func())) any, args ...any) error {
	const patience = 2 * time.Second
	done := make(chan error, 1)
	err := appkit.Do(func() {
		block := objc.NewBlock(handler(func(read func()) { done <- appkit.Do(read) }))
		defer block.Release()
		appkit.Send(c.centre, selector, append(args, block)...)
	})
	if err != nil {
		return err
	}
	select {
	case err := <-done:
		return err
	case <-time.After(patience):
		return errNoAnswer
	}
}

// awaitObject is await for a handler that gets one object.
func (c userNotifications) awaitObject(selector string, read func(objc.ID), args ...any) error {
	return c.await(selector, func(finish func(func())) any {
		return func(_ objc.Block, answer objc.ID) { finish(func() { read(answer) }) }
	}, args...)
}

func (c userNotifications) permission(ask bool) (permission, error) {
	const notDetermined, denied = 0, 1
	var status int
	err := c.awaitObject("getNotificationSettingsWithCompletionHandler:", func(settings objc.ID) {
		status = appkit.Get[int](settings, "authorizationStatus")
	})
	switch {
	case err != nil:
		return undecided, err
	case status == denied:
		return refused, nil
	case status != notDetermined:
		return granted, nil
	case !ask:
		return undecided, nil
	}
	const sound, alert = 1 << 1, 1 << 2
	err = c.await("requestAuthorizationWithOptions:completionHandler:", func(finish func(func())) any {
		return func(objc.Block, bool, objc.ID) { finish(func() {}) }
	}, sound|alert)
	if errors.Is(err, errNoAnswer) { // the question is on the screen
		return undecided, nil
	}
	now, err := c.permission(false)
	if err == nil && now == undecided {
		err = errors.New("macOS will not ask whether this copy may notify") // as is reported of ad hoc signatures
	}
	return now, err
}

func (c userNotifications) post(n note) error {
	var refusal string
	var failed error
	err := appkit.Do(func() {
		content := appkit.New("UNMutableNotificationContent")
		appkit.Send(content, "setTitle:", appkit.String(n.Title))
		appkit.Send(content, "setBody:", appkit.String(n.Body))
		if n.Sound {
			appkit.Send(content, "setSound:", appkit.Send(appkit.Class("UNNotificationSound"), "defaultSound"))
		}
		request := appkit.Send(appkit.Class("UNNotificationRequest"), "requestWithIdentifier:content:trigger:", appkit.String(n.ID), content, objc.ID(0))
		failed = c.awaitObject("addNotificationRequest:withCompletionHandler:", func(failure objc.ID) {
			refusal = appkit.Text(appkit.Send(failure, "localizedDescription"))
		}, request)
	})
	if err == nil && failed == nil && refusal != "" {
		return errors.New(refusal)
	}
	return errors.Join(err, failed)
}

func (c userNotifications) remove(id string) error {
	return appkit.Do(func() {
		ids := appkit.Send(appkit.Class("NSArray"), "arrayWithObject:", appkit.String(id))
		appkit.Send(c.centre, "removePendingNotificationRequestsWithIdentifiers:", ids)
		appkit.Send(c.centre, "removeDeliveredNotificationsWithIdentifiers:", ids)
	})
}

func (c userNotifications) listed() ([]string, error) {
	var ids []string
	err := c.awaitObject("getDeliveredNotificationsWithCompletionHandler:", func(delivered objc.ID) {
		for _, notification := range appkit.Items(delivered) {
			ids = append(ids, identifierOf(notification))
		}
	})
	if err != nil {
		return nil, err
	}
	return ids, nil
}
