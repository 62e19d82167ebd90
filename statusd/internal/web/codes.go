package web

import (
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"agentlight/internal/status"
)

const (
	// CodeLife is how long a code works.
	CodeLife   = 2 * time.Minute
	codeLength = 10 // 50 bits
	maxCodes   = 8  // open at once; the oldest makes way
	// maxWrongCodes is how many wrong codes are heard in a minute, from all callers together: behind a proxy they all look alike.
	maxWrongCodes = 10
)

var (
	errWrongCode    = errors.New("that code is wrong, used or too old")
	errTooManyTries = errors.New("too many wrong codes were tried; wait a minute, or make a new code")
)

// NewCode makes up a code, which works once a daemon has been told of it.
func NewCode() string {
	code := rand.Text()[:codeLength]
	return code[:codeLength/2] + "-" + code[codeLength/2:]
}

// plainCode forgives what people do when they type a code. Its alphabet has the letters O, I and B, and no digit that looks like them.
func plainCode(typed string) string {
	return strings.NewReplacer("0", "O", "1", "I", "8", "B", "-", "").Replace(strings.ToUpper(strings.Join(strings.Fields(typed), "")))
}

// codes holds the codes that are open. They live in memory only.
type codes struct {
	mu    sync.Mutex
	open  []validCode
	wrong []time.Time
}

type validCode struct {
	hash    string
	purpose status.Verb
	until   time.Time
}

// clock leaves out Go's monotonic reading, which stands still while the machine sleeps.
func clock() time.Time { return time.Now().Round(0) }

func (c *codes) add(code string, purpose status.Verb, now time.Time) error {
	if len(plainCode(code)) != codeLength {
		return errors.New("that is no pairing code")
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.open = append(c.open[max(len(c.open)-maxCodes+1, 0):], validCode{hashOf(plainCode(code)), purpose, now.Add(CodeLife)})
	c.wrong = nil // so that a stranger's earlier guesses do not lock the user out
	return nil
}

// spend says what a code was made for, once.
func (c *codes) spend(typed string, now time.Time) (status.Verb, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.wrong = slices.DeleteFunc(c.wrong, func(t time.Time) bool { return now.Sub(t).Abs() >= time.Minute })
	if len(c.wrong) >= maxWrongCodes {
		return "", errTooManyTries
	}
	hash := hashOf(plainCode(typed))
	at := slices.IndexFunc(c.open, func(o validCode) bool { return o.hash == hash && now.Before(o.until) })
	if at < 0 {
		c.wrong = append(c.wrong, now)
		return "", errWrongCode
	}
	purpose := c.open[at].purpose
	c.open = slices.Delete(c.open, at, at+1)
	return purpose, nil
}
