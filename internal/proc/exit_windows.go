package proc

import (
	"context"

	"golang.org/x/sys/windows"
)

func waitExit(ctx context.Context, id ID) error {
	process, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(id.PID))
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(process) }()
	// Only now is the check against pid reuse free of races.
	if !Alive(id) {
		return nil
	}
	cancelled, err := windows.CreateEvent(nil, 1, 0, nil)
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(cancelled) }()
	defer onCancel(ctx, func() { _ = windows.SetEvent(cancelled) })()
	_, err = windows.WaitForMultipleObjects([]windows.Handle{process, cancelled}, false, windows.INFINITE)
	return err
}
