package web

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/skip2/go-qrcode"

	"agentlight/internal/config"
	"agentlight/internal/status"
)

const maxPairBody = 1 << 10

// Link is the address that brings a code to a browser. A fragment reaches no proxy and no log.
// The link for a phone starts with web.url, and that for this desk always names loopback.
func Link(settings config.Web, purpose status.Verb, code, session string) string {
	origin, fragment := settings.Loopback(), url.Values{"code": {code}}
	if purpose == status.DoPair {
		origin = cmp.Or(settings.Public(), origin)
	}
	if session != "" {
		fragment.Set("session", session)
	}
	return origin + "/#" + fragment.Encode()
}

// QR returns the modules of a link's QR code with its quiet zone, true where they are dark.
func QR(link string) ([][]bool, error) {
	code, err := qrcode.New(link, qrcode.Low) // a screen has no stains
	if err != nil {
		return nil, err
	}
	return code.Bitmap(), nil
}

// Expect lets a code be used for one purpose, once.
func (s *Server) Expect(code string, purpose status.Verb) error {
	// A damaged file is set aside when the device is added.
	if devices, _ := s.devices.List(); len(devices) >= maxDevices && purpose != status.DoPairDesk {
		return errTooManyDevices
	}
	return s.codes.add(code, purpose, clock())
}

// invitation is what the desk's browser shows for a phone to scan.
type invitation struct {
	Link    string   `json:"link"`
	Code    string   `json:"code"`
	QR      [][]bool `json:"qr"`
	Seconds float64  `json:"seconds"`
	Local   bool     `json:"local"` // web.url is not set, so no phone can follow the link
}

// pair spends a code. It is the only call that a stranger may make.
func (s *Server) pair(w http.ResponseWriter, r *http.Request) {
	var asked struct{ Code string }
	if json.NewDecoder(http.MaxBytesReader(w, r.Body, maxPairBody)).Decode(&asked) != nil {
		refuse(w, http.StatusBadRequest, errors.New("send the code as JSON of at most 1 KiB"))
		return
	}
	purpose, err := s.codes.spend(asked.Code, clock())
	if errors.Is(err, errTooManyTries) {
		refuse(w, http.StatusTooManyRequests, err)
		return
	} else if err != nil {
		refuse(w, http.StatusUnprocessableEntity, err)
		return
	}
	var reply struct {
		Token      string      `json:"token,omitempty"`
		Invitation *invitation `json:"invitation,omitempty"`
	}
	if purpose == status.DoInvite {
		reply.Invitation, err = s.invite()
	} else {
		reply.Token, err = s.tokenFor(r, purpose == status.DoPairDesk)
	}
	if err != nil {
		refuse(w, http.StatusInternalServerError, err)
		return
	}
	replyWith(w, http.StatusOK, reply)
}

// tokenFor lets a browser keep a token that is as good as a new one, since the pop-in may open the page many times a day.
func (s *Server) tokenFor(r *http.Request, desk bool) (string, error) {
	token := r.Header.Get(tokenHeader)
	if known, _ := s.devices.find(token); known.ID != "" && (desk || !known.Desk) {
		return token, nil
	}
	return s.devices.add(nameOf(r.UserAgent()), desk)
}

// invite makes the phone's code only now. The link that opened this browser stays in its command line, for any process to read.
func (s *Server) invite() (*invitation, error) {
	settings, code := *s.settings.Load(), NewCode()
	link := Link(settings.Web, status.DoPair, code, "")
	modules, err := QR(link)
	return &invitation{link, code, modules, CodeLife.Seconds(), settings.Web.Public() == ""}, errors.Join(err, s.Expect(code, status.DoPair))
}

// nameOf names a device in words of our own, such as "Safari on iPhone". Browsers also claim to be those that come later in each list.
func nameOf(userAgent string) string {
	first := func(otherwise string, marksAndNames ...string) string {
		for i := 0; i < len(marksAndNames); i += 2 {
			if strings.Contains(userAgent, marksAndNames[i]) {
				return marksAndNames[i+1]
			}
		}
		return otherwise
	}
	return first("A browser", "Edg", "Edge", "Firefox", "Firefox", "FxiOS", "Firefox", "Chrom", "Chrome", "CriOS", "Chrome", "Safari", "Safari") +
		first("", "iPhone", " on iPhone", "iPad", " on iPad", "Android", " on Android", "Windows", " on Windows", "Mac OS", " on macOS", "Linux", " on Linux")
}
