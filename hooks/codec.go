package hooks

import (
	"strconv"
	"time"

	"agentlight/internal/pane"
)

// codec writes an object's fields to out, or, if out is nil, reads them from
// in. Zero values are left out.
type codec struct {
	in  payload
	out []byte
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

func (c *codec) quote(s string) { c.out = appendQuoted(c.out, s) }

func word[T ~string](c *codec, name string, value *T) {
	if c.next(name, *value != "") {
		c.quote(string(*value))
	} else if c.out == nil {
		*value = T(c.in.get(name).Text())
	}
}

func number[T ~int | ~int64 | ~uint32](c *codec, name string, value *T) {
	if c.next(name, *value != 0) {
		c.out = strconv.AppendInt(c.out, int64(*value), 10)
	} else if c.out == nil {
		*value = T(c.in.get(name).Int())
	}
}

func (c *codec) flag(name string, value *bool) {
	if c.next(name, *value) {
		c.out = append(c.out, "true"...)
	} else if c.out == nil {
		*value = c.in.get(name).Bool()
	}
}

func (c *codec) words(name string, values *[]string) {
	list(c, name, values, func(in jsonValue, value *string) {
		if c.out != nil {
			c.quote(*value)
		} else {
			*value = in.Text()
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
	} else if in := c.in.get(name); in.Exists() {
		*ids = pane.FromEnv(func(variable string) string { return in.Get(variable).Text() })
	}
}

func object[T comparable](c *codec, name string, value *T, members func(*T, *codec)) {
	var zero T
	if in := c.in.get(name); c.next(name, *value != zero) || in.Exists() {
		nested(c, in, value, members)
	}
}

func objects[T any](c *codec, name string, values *[]T, members func(*T, *codec)) {
	list(c, name, values, func(in jsonValue, value *T) { nested(c, in, value, members) })
}

func nested[T any](c *codec, in jsonValue, value *T, members func(*T, *codec)) {
	if c.out == nil {
		members(value, &codec{in: fields(in)})
		return
	}
	c.out = append(c.out, '{')
	members(value, c)
	c.out = append(c.out, '}')
}

func list[T any](c *codec, name string, values *[]T, element func(jsonValue, *T)) {
	if c.next(name, len(*values) > 0) {
		c.out = append(c.out, '[')
		for i := range *values {
			c.next("", true)
			element("", &(*values)[i])
		}
		c.out = append(c.out, ']')
	}
	for in := range c.in.get(name).Elements() {
		*values = append(*values, *new(T))
		element(in, &(*values)[len(*values)-1])
	}
}

func (c *codec) float(name string, value *float64) {
	if c.next(name, true) {
		c.out = strconv.AppendFloat(c.out, *value, 'f', -1, 64)
	} else {
		*value = c.in.get(name).Float()
	}
}

func (c *codec) time(name string, value *time.Time) {
	if c.next(name, !value.IsZero()) {
		c.quote(value.Format(time.RFC3339))
	} else if c.out == nil {
		*value, _ = time.Parse(time.RFC3339, c.in.get(name).Text()) // a missing one is zero
	}
}

func encode[T any](value *T, members func(*T, *codec)) []byte {
	c := codec{out: make([]byte, 0, 512)}
	nested(&c, "", value, members)
	return append(c.out, '\n')
}

// decode reports whether data was one whole object.
func decode[T any](data []byte, value *T, members func(*T, *codec)) bool {
	document, whole := parseJSON(string(data))
	nested(&codec{}, document, value, members)
	return whole && document.IsObject()
}
