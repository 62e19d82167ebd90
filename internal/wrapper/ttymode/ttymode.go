//go:build unix

// Package ttymode reads and sets a Unix terminal's modes as whole values, which
// x/term keeps opaque: the wrapper has to copy and compare them.
package ttymode

import "golang.org/x/sys/unix"

// Get returns the terminal's modes.
func Get(fd int) (unix.Termios, error) {
	modes, err := unix.IoctlGetTermios(fd, get)
	if err != nil {
		return unix.Termios{}, err
	}
	return *modes, nil
}

// Set applies modes at once, and keeps what was typed ahead.
func Set(fd int, modes unix.Termios) error { return unix.IoctlSetTermios(fd, set, &modes) }

// Raw returns modes under which every byte passes untouched in both directions.
func Raw(modes unix.Termios) unix.Termios {
	modes.Iflag &^= unix.IGNBRK | unix.BRKINT | unix.PARMRK | unix.ISTRIP | unix.INLCR | unix.IGNCR | unix.ICRNL | unix.IXON
	modes.Oflag &^= unix.OPOST
	modes.Lflag &^= unix.ECHO | unix.ECHONL | unix.ICANON | unix.ISIG | unix.IEXTEN
	modes.Cc[unix.VMIN], modes.Cc[unix.VTIME] = 1, 0
	return modes
}
