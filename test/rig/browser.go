//go:build linux

package rig

import (
	"bufio"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Browser is real Chromium with no window. It is driven through its DevTools protocol, on a pipe.
type Browser struct {
	w        *World
	commands *os.File
	replies  *os.File
	lines    *bufio.Reader
	sent     int
}

// Browser starts Chromium. It finds PhoneHost on loopback, and trusts the proxy's certificate and no other that is not signed.
func (w *World) Browser() *Browser {
	w.t.Helper()
	Need(w.t, "chromium")
	theirInput, commands, err := os.Pipe()
	w.check(err)
	replies, theirOutput, err := os.Pipe()
	w.check(err)
	cmd := w.Command("chromium", "--headless", "--remote-debugging-pipe", "--no-sandbox", "--no-first-run", "--disable-gpu", "--disable-background-networking",
		"--disable-component-update", "--password-store=basic", "--no-proxy-server", "--user-data-dir="+w.mkdir(w.Root, "chromium"),
		"--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost", "--ignore-certificate-errors-spki-list="+proxyKeys().pin)
	cmd.ExtraFiles = []*os.File{theirInput, theirOutput}
	w.StartCommand(cmd)
	w.check(theirInput.Close())
	w.check(theirOutput.Close())
	w.t.Cleanup(func() { _, _ = commands.Close(), replies.Close() })
	return &Browser{w: w, commands: commands, replies: replies, lines: bufio.NewReader(replies)}
}

// call returns a command's whole reply. Events that come meanwhile are dropped.
func (b *Browser) call(session, method string, params object) gjson.Result {
	b.w.t.Helper()
	b.sent++
	command := object{"id": b.sent, "method": method, "params": params}
	if session != "" {
		command["sessionId"] = session
	}
	data, err := json.Marshal(command)
	b.w.check(err)
	_, err = b.commands.Write(append(data, 0))
	b.w.check(err)
	b.w.check(b.replies.SetReadDeadline(time.Now().Add(Patience)))
	for {
		line, err := b.lines.ReadString(0)
		b.w.check(err)
		if reply := gjson.Parse(strings.TrimSuffix(line, "\x00")); reply.Get("id").Int() == int64(b.sent) {
			return reply
		}
	}
}

// Phone is one tab of a device with storage of its own, a touch screen and a width of 360 pixels.
type Phone struct {
	b       *Browser
	session string
}

// Phone returns a new device.
func (b *Browser) Phone() *Phone {
	b.w.t.Helper()
	p := &Phone{b: b}
	storage := p.Do("Target.createBrowserContext", object{}).Get("browserContextId").Str
	tab := p.Do("Target.createTarget", object{"url": "about:blank", "browserContextId": storage}).Get("targetId").Str
	p.session = p.Do("Target.attachToTarget", object{"targetId": tab, "flatten": true}).Get("sessionId").Str
	p.Resize(360, 740)
	p.Do("Emulation.setTouchEmulationEnabled", object{"enabled": true})
	p.Do("Emulation.setFocusEmulationEnabled", object{"enabled": true})
	p.Speak("en")
	return p
}

// Do runs a command of the protocol, and returns its result.
func (p *Phone) Do(method string, params map[string]any) gjson.Result {
	p.b.w.t.Helper()
	reply := p.b.call(p.session, method, params)
	if failure := reply.Get("error"); failure.Exists() {
		p.b.w.t.Fatalf("%s: %s", method, failure)
	}
	return reply.Get("result")
}

// Resize sets the screen's size. A wide one is a desk's.
func (p *Phone) Resize(width, height int) {
	p.Do("Emulation.setDeviceMetricsOverride", object{"width": width, "height": height, "deviceScaleFactor": 2, "mobile": width < 800})
}

// Speak sets the languages that the browser asks for.
func (p *Phone) Speak(languages string) {
	p.Do("Emulation.setUserAgentOverride", object{
		"userAgent": "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Mobile Safari/537.36", "acceptLanguage": languages,
	})
}

// Open goes to an address. A page that holds typed text asks first, and nobody here answers.
func (p *Phone) Open(address string) { p.Do("Page.navigate", object{"url": address}) }

// Eval returns the value of an expression, or of the promise that it gives. An exception gives nothing.
func (p *Phone) Eval(expression string) gjson.Result {
	p.b.w.t.Helper()
	result := p.b.call(p.session, "Runtime.evaluate", object{"expression": expression, "returnByValue": true, "awaitPromise": true}).Get("result")
	if result.Get("exceptionDetails").Exists() {
		return gjson.Result{}
	}
	return result.Get("result.value")
}

// Text is all that the page shows, with what its fields hold.
func (p *Phone) Text() string {
	return p.Eval(`[document.body.innerText, ...[...document.querySelectorAll('textarea')].filter(f => f.checkVisibility()).map(f => f.value)].join('\n')`).Str
}

// Until waits for a condition, and shows the page if it never comes true.
func (p *Phone) Until(what string, condition func() bool) {
	p.b.w.t.Helper()
	if !poll(Patience, condition) {
		p.Screenshot("failure")
		p.b.w.t.Fatalf("waited in vain until %s; the page shows:\n%s", what, p.Text())
	}
}

// Await waits until the page shows each of the texts.
func (p *Phone) Await(texts ...string) {
	p.b.w.t.Helper()
	for _, text := range texts {
		p.Until("the page shows "+text, func() bool { return strings.Contains(p.Text(), text) })
	}
}

// control is an expression for the visible control whose name is the given one, or else holds it.
func control(name string) string {
	return fmt.Sprintf(`((name, all) => all.find(c => c.name === name) ?? all.find(c => c.name.includes(name)))(%q,
		[...document.querySelectorAll('button, input, textarea')].filter(e => e.checkVisibility())
			.map(e => ({e, name: (e.ariaLabel ?? e.labels[0]?.innerText ?? e.innerText).trim()})))?.e`, name)
}

// Offers reports whether a control with just that name can be used now.
func (p *Phone) Offers(name string) bool {
	return p.Eval(fmt.Sprintf(`[...document.querySelectorAll('button')].some(b => b.checkVisibility() && !b.disabled && b.innerText === %q)`, name)).Bool()
}

// Spot waits until a control can be used, scrolls to it if it is covered, and returns its middle.
func (p *Phone) Spot(name string) (at gjson.Result) {
	p.b.w.t.Helper()
	p.Until("the page offers "+name, func() bool {
		at = p.Eval(`(e => {
			if (!e || e.disabled) return
			const box = e.getBoundingClientRect(), x = box.x + box.width / 2, y = box.y + box.height / 2
			if (e.contains(document.elementFromPoint(x, y))) return {x, y}
			e.scrollIntoView({block: 'center'})
		})(` + control(name) + `)`)
		return at.Exists()
	})
	return at
}

// Tap taps the control that a screen reader would call by that name. The page may move it, or turn it off for a
// moment, while the finger is on its way, as when a notice fades. So a tap that did not click it is made again.
func (p *Phone) Tap(name string) {
	p.b.w.t.Helper()
	p.b.w.repeatUntil(func() {
		at := p.Spot(name)
		p.Eval(`window.tapped = false
			removeEventListener('click', window.noteTap, true)
			window.noteTap = event => { tapped ||= event.composedPath().includes(` + control(name) + `) }
			addEventListener('click', noteTap, true)`)
		p.Do("Input.dispatchTouchEvent", object{"type": "touchStart", "touchPoints": []any{at.Value()}})
		p.Do("Input.dispatchTouchEvent", object{"type": "touchEnd", "touchPoints": []any{}})
	}, Patience/30, "a tap has reached "+name, func() bool { return p.Eval("tapped").Bool() })
}

// Fill taps a field and types into it.
func (p *Phone) Fill(name, text string) {
	p.b.w.t.Helper()
	p.Tap(name)
	p.Until("the field has the focus", func() bool { return p.Eval(`document.activeElement === ` + control(name)).Bool() })
	p.Do("Input.insertText", object{"text": text})
}

// Press presses Tab, Enter, Escape, PageDown or End.
func (p *Phone) Press(key string) {
	code, text := map[string]int{"Tab": 9, "Enter": 13, "Escape": 27, "PageDown": 34, "End": 35}[key], map[string]string{"Enter": "\r"}[key]
	p.Do("Input.dispatchKeyEvent", object{"type": "keyDown", "key": key, "windowsVirtualKeyCode": code, "text": text})
	p.Do("Input.dispatchKeyEvent", object{"type": "keyUp", "key": key, "windowsVirtualKeyCode": code})
}

// Screenshot keeps a picture if the user has asked for them.
func (p *Phone) Screenshot(name string) {
	p.b.w.t.Helper()
	if os.Getenv(shotsVariable) != "" {
		data, err := base64.StdEncoding.DecodeString(p.Do("Page.captureScreenshot", object{}).Get("data").Str)
		p.b.w.check(err)
		p.b.w.check(p.b.w.keepShot(name, data))
	}
}
