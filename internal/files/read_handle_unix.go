//go:build unix

package files

import "syscall"

type handle = int

func open(path string) (handle, error) {
	return syscall.Open(path, syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
}
