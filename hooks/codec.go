package hooks

import (
	"strconv"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"agentlight/internal/pane"
)

// codec writes an object's fields to out, or, if out is nil, reads them from
// in. Zero values are left out.
type codec struct {
	in  []field
	out []byte
}

type field struct{ name, raw string }

func (c *codec) get(name string) gjson.Result {
	for _, f := range c.in {
		if f.name == name {
			return gjson.Parse(f.raw)
		}
	}
	return gjson.Result{}
}

// next starts a field or an element, and reports whether it is to be written.
func (c *codec) next(name string, present bool) bool {
	if c.out == nil || !present {
		return false
	}
	if last := c.out[len(c.out)-1]; last != '{' && last != '[' {
		c.out = append(c.out, ',')
	}
	if name != "" {
		c.quote(name)
		c.out = append(c.out, ':')
	}
	return true
}

func (c *codec) quote(s string) {
	const hex = "0123456789abcdef"
	c.out = append(c.out, '"')
	for _, r := range s {
		if r < ' ' || r == '"' || r == '\\' {
			c.out = append(c.out, '\\', 'u', '0', '0', hex[r>>4], hex[r&15])
		} else {
			c.out = utf8.AppendRune(c.out, r)
		}
	}
	c.out = append(c.out, '"')
}

func word[T ~string](c *codec, name string, value *T) {
	if c.next(name, *value != "") {
		c.quote(string(*value))
	} else if c.out == nil {
		*value = T(c.get(name).Str)
	}
}

func number[T ~int | ~int64 | ~uint32](c *codec, name string, value *T) {
	if c.next(name, *value != 0) {
		c.out = strconv.AppendInt(c.out, int64(*value), 10)
	} else if c.out == nil {
		*value = T(c.get(name).Int())
	}
}

func (c *codec) flag(name string, value *bool) {
	if c.next(name, *value) {
		c.out = append(c.out, "true"...)
	} else if c.out == nil {
		*value = c.get(name).Type == gjson.True
	}
}

func (c *codec) words(name string, values *[]string) {
	list(c, name, values, func(in gjson.Result, value *string) {
		if c.out != nil {
			c.quote(*value)
		} else {
			*value = in.Str
		}
	})
}

func (c *codec) pane(name string, ids *pane.IDs) {
	if c.next(name, len(*ids) > 0) {
		c.out = append(c.out, '{')
		for variable, value := range *ids {
			word(c, variable, &value)
		}
		c.out = append(c.out, '}')
	} else if in := c.get(name); in.Exists() {
		*ids = pane.FromEnv(func(variable string) string { return in.Get(variable).Str })
	}
}

func object[T comparable](c *codec, name string, value *T, fields func(*T, *codec)) {
	var zero T
	if in := c.get(name); c.next(name, *value != zero) || in.Exists() {
		nested(c, in, value, fields)
	}
}

func objects[T any](c *codec, name string, values *[]T, fields func(*T, *codec)) {
	list(c, name, values, func(in gjson.Result, value *T) { nested(c, in, value, fields) })
}

func nested[T any](c *codec, in gjson.Result, value *T, fields func(*T, *codec)) {
	if c.out == nil {
		inner := codec{in: make([]field, 0, 12)}
		in.ForEach(func(name, value gjson.Result) bool {
			inner.in = append(inner.in, field{name.Str, value.Raw})
			return true
		})
		fields(value, &inner)
		return
	}
	c.out = append(c.out, '{')
	fields(value, c)
	c.out = append(c.out, '}')
}

func list[T any](c *codec, name string, values *[]T, element func(gjson.Result, *T)) {
	if c.next(name, len(*values) > 0) {
		c.out = append(c.out, '[')
		for i := range *values {
			c.next("", true)
			element(gjson.Result{}, &(*values)[i])
		}
		c.out = append(c.out, ']')
	}
	for _, in := range c.get(name).Array() {
		*values = append(*values, *new(T))
		element(in, &(*values)[len(*values)-1])
	}
}
