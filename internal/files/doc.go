// Package files reads, writes, locks and appends to files, safely beside other
// processes and cheaply enough for the hook.
package files
