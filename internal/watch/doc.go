// Package watch waits for files to change or for a time to come, without polling.
package watch
