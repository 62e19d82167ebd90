//go:build linux

package rig

import (
	"crypto/rand"
	"os"
)

// Tool is a shell command that needs approval and runs until it is released.
type Tool struct {
	Command string // for the model's RUN

	w    *World
	path string
}

// Tool makes a Tool, for an agent that runs in the Project folder.
func (w *World) Tool() *Tool {
	w.t.Helper()
	name := "job-" + rand.Text()[:6]
	path := w.WriteFile(w.Project+"/"+name, `: >"$0.started"; until [ -e "$0.released" ]; do sleep 0.05; done`+"\n")
	return &Tool{w: w, path: path, Command: "sh " + name}
}

// Started reports whether the command has begun.
func (t *Tool) Started() bool {
	_, err := os.Stat(t.path + ".started")
	return err == nil
}

// Release lets the command end.
func (t *Tool) Release() {
	t.w.t.Helper()
	t.w.WriteFile(t.path+".released", "")
}
