//go:build unix

package smallfile

type handle = int
