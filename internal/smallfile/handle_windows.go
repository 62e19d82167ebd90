package smallfile

import "syscall"

type handle = syscall.Handle
