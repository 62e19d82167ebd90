package web

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"time"

	"agentlight/internal/paths"
	"agentlight/internal/proc"
	"agentlight/internal/statefile"
)

const (
	maxDevices = 32
	// useStep is how exact a device's last use is, so that not every call writes to the disk.
	useStep = time.Minute
)

// Device is a paired browser.
type Device struct {
	ID       string    `json:"id"`
	Name     string    `json:"name"`
	PairedAt time.Time `json:"paired_at"`
	LastUsed time.Time `json:"last_used"`
	// Desk is set for a browser that `web open` paired. Its token ends when the daemon lets go of the port.
	Desk bool `json:"desk,omitempty"`
}

// pairing is a Device as it is stored.
type pairing struct {
	Device
	TokenHash string  `json:"token_sha256"`
	Daemon    proc.ID `json:"daemon,omitzero"` // of a desk's browser, so that its token ends with a killed daemon too
}

type deviceFile struct {
	Version int       `json:"version"`
	Devices []pairing `json:"devices"`
}

// Devices is the file of paired browsers. Each call reads it, so that nothing outlives its deletion.
type Devices struct{ file statefile.File[deviceFile] }

// OpenDevices touches no file yet.
func OpenDevices(dirs paths.Dirs) Devices {
	return Devices{statefile.File[deviceFile]{Dirs: dirs, Path: dirs.Devices(), Version: 1}}
}

func hashOf(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}

func (p pairing) ended() bool { return p.Desk && !proc.Alive(p.Daemon) }

func (d Devices) read() ([]pairing, error) {
	doc, err := d.file.Read()
	return slices.DeleteFunc(doc.Devices, pairing.ended), err
}

func (d Devices) update(change func([]pairing) ([]pairing, error)) error {
	return d.file.Update(func(doc *deviceFile) (err error) {
		doc.Version = 1
		doc.Devices, err = change(slices.DeleteFunc(doc.Devices, pairing.ended))
		return err
	})
}

// List returns the devices in the order in which they were paired.
func (d Devices) List() ([]Device, error) {
	pairings, err := d.read()
	devices := []Device{}
	for _, p := range pairings {
		devices = append(devices, p.Device)
	}
	return devices, err
}

// find returns the token's device, which is zero if there is none.
func (d Devices) find(token string) (Device, error) {
	if token == "" {
		return Device{}, nil
	}
	pairings, err := d.read()
	hash := hashOf(token)
	if at := slices.IndexFunc(pairings, func(p pairing) bool { return p.TokenHash == hash }); at >= 0 {
		return pairings[at].Device, nil
	}
	return Device{}, err
}

var errTooManyDevices = fmt.Errorf("%d devices are paired, which is the most; end one with `agentlight web revoke ID`", maxDevices)

// add returns the new device's token, which is kept nowhere.
func (d Devices) add(name string, desk bool) (token string, err error) {
	token, now := rand.Text(), time.Now().UTC().Truncate(time.Second)
	p := pairing{Device: Device{ID: strings.ToLower(rand.Text()[:8]), Name: name, PairedAt: now, LastUsed: now, Desk: desk}, TokenHash: hashOf(token)}
	if desk {
		p.Daemon = proc.Self()
	}
	return token, d.update(func(pairings []pairing) ([]pairing, error) {
		if len(pairings) >= maxDevices {
			return nil, errTooManyDevices
		}
		return append(pairings, p), nil
	})
}

// noteUse is best effort: a full disk must not keep the user from answering.
func (d Devices) noteUse(id string) {
	_ = d.update(func(pairings []pairing) ([]pairing, error) {
		at := slices.IndexFunc(pairings, func(p pairing) bool { return p.ID == id })
		if at < 0 {
			return nil, errNoDevice(id)
		}
		pairings[at].LastUsed = time.Now().UTC().Truncate(time.Second)
		return pairings, nil
	})
}

func errNoDevice(id string) error {
	return fmt.Errorf("no device has the id %.40q; `agentlight web devices` lists them", id)
}

// Revoke ends a device's token.
func (d Devices) Revoke(id string) error {
	// An update would set a damaged file aside, and so unpair every device.
	if _, err := d.read(); err != nil {
		return fmt.Errorf("%w; nothing was changed, and no device is let in while it cannot be read", err)
	}
	return d.update(func(pairings []pairing) ([]pairing, error) {
		at := slices.IndexFunc(pairings, func(p pairing) bool { return p.ID == id })
		if at < 0 {
			return nil, errNoDevice(id)
		}
		return slices.Delete(pairings, at, at+1), nil
	})
}

// endDesks ends the tokens that `web open` gave.
func (d Devices) endDesks() {
	isDesk := func(p pairing) bool { return p.Desk }
	if doc, _ := d.file.Read(); slices.ContainsFunc(doc.Devices, isDesk) {
		// If this fails, they still end with the process.
		_ = d.update(func(pairings []pairing) ([]pairing, error) { return slices.DeleteFunc(pairings, isDesk), nil })
	}
}
