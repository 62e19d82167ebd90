//go:build unix

package leader

import "golang.org/x/sys/unix"

// This file reads and sets a Unix terminal's modes as whole values, which
// x/term keeps opaque: the wrapper has to copy and compare them.

// GetMode returns the terminal's modes.
func GetMode(fd int) (unix.Termios, error) {
	modes, err := unix.IoctlGetTermios(fd, get)
	if err != nil {
		return unix.Termios{}, err
	}
	return *modes, nil
}

// SetMode applies modes at once, and keeps what was typed ahead.
func SetMode(fd int, modes unix.Termios) error { return unix.IoctlSetTermios(fd, set, &modes) }

// RawMode returns modes under which every byte passes untouched in both directions.
func RawMode(modes unix.Termios) unix.Termios {
	modes.Iflag &^= unix.IGNBRK | unix.BRKINT | unix.PARMRK | unix.ISTRIP | unix.INLCR | unix.IGNCR | unix.ICRNL | unix.IXON
	modes.Oflag &^= unix.OPOST
	modes.Lflag &^= unix.ECHO | unix.ECHONL | unix.ICANON | unix.ISIG | unix.IEXTEN
	modes.Cc[unix.VMIN], modes.Cc[unix.VTIME] = 1, 0
	return modes
}
