#include "textflag.h"

TEXT jumpToProcPidinfo<>(SB),NOSPLIT,$0-0
	JMP	libc_proc_pidinfo(SB)

GLOBL	·procPidinfo(SB), RODATA, $8
DATA	·procPidinfo(SB)/8, $jumpToProcPidinfo<>(SB)
