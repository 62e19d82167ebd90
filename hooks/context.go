package hooks

import "cmp"

// Context is a session's model, and its window in tokens. A part that no hook has told is zero.
type Context struct {
	Model  string `json:"model,omitempty"`
	Used   int64  `json:"used,omitempty"`
	Window int64  `json:"window,omitempty"`
}

func (x *Context) fields(c *codec) {
	word(c, "model", &x.Model)
	number(c, "used", &x.Used)
	number(c, "window", &x.Window)
}

// after returns the context once the main agent has sent e.
func (x Context) after(e event) Context {
	if e.kind == compactEnd {
		x.Used = 0
	}
	return Context{cmp.Or(e.context.Model, x.Model), cmp.Or(e.context.Used, x.Used), cmp.Or(e.context.Window, x.Window)}
}
