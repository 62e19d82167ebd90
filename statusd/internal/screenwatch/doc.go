// Package screenwatch turns what terminals show into observations, for the user's panes
// and for commands under the wrapper.
package screenwatch
