package login

import (
	"errors"
	"strings"

	"golang.org/x/sys/windows/registry"
)

const (
	runKey = `Software\Microsoft\Windows\CurrentVersion\Run`
	// approvedKey is where Task Manager and Settings switch an entry off.
	approvedKey = `Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run`
	valueName   = "agentlight"
)

func place() string { return `HKCU\` + runKey + `\` + valueName }

func read() (entry, bool) {
	var command string
	var approval []byte
	err := withKey(runKey, func(key registry.Key) (err error) {
		command, _, err = key.GetStringValue(valueName)
		return err
	})
	_ = withKey(approvedKey, func(key registry.Key) (err error) {
		approval, _, err = key.GetBinaryValue(valueName)
		return err
	})
	program, _, _ := strings.Cut(strings.TrimPrefix(command, `"`), `"`)
	return entry{program: program, disabled: len(approval) > 0 && approval[0]&1 == 1}, err == nil
}

// edited returns the entry, by its place, if it holds more than we write for its program.
func edited() (map[string][]byte, error) {
	var command string
	err := withKey(runKey, func(key registry.Key) (err error) {
		command, _, err = key.GetStringValue(valueName)
		return err
	})
	if e, _ := read(); errors.Is(err, registry.ErrNotExist) || err == nil && command == commandFor(e.program) {
		return nil, nil
	}
	return map[string][]byte{place(): []byte(command)}, err
}

func commandFor(program string) string { return `"` + program + `" tray` }

func write(program string) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, runKey, registry.SET_VALUE)
	if err != nil {
		return err
	}
	return errors.Join(key.SetStringValue(valueName, commandFor(program)), key.Close(), deleteValue(approvedKey))
}

func remove() error { return errors.Join(deleteValue(runKey), deleteValue(approvedKey)) }

func deleteValue(path string) error {
	err := withKey(path, func(key registry.Key) error { return key.DeleteValue(valueName) })
	if errors.Is(err, registry.ErrNotExist) {
		return nil
	}
	return err
}

func withKey(path string, do func(registry.Key) error) error {
	key, err := registry.OpenKey(registry.CURRENT_USER, path, registry.QUERY_VALUE|registry.SET_VALUE)
	if err != nil {
		return err
	}
	return errors.Join(do(key), key.Close())
}
