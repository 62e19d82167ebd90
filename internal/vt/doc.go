// Package vt reads a program's terminal output: the escape sequences that report
// its state, and the picture that they draw.
package vt
