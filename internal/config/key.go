package config

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Key is one setting.
type Key struct {
	Name    string
	Default string
	Help    string
	Takes   string   // its values, in words
	Choices []string // the same, if they can be listed

	freeText bool // a refused value is not repeated, since it may hold a password
	// set checks a value as typed and stores it; get returns it.
	set func(*Settings, string) error
	get func(*Settings) any
}

// Value returns the setting in s: a bool, an int, a string or Globs.
func (k Key) Value(s Settings) any { return k.get(&s) }

// quote writes a refused value for a message.
func (k Key) quote(value string) string {
	if k.freeText {
		return "that"
	}
	return strconv.Quote(value)
}

func boolean(name, def, help string, field func(*Settings) *bool) Key {
	return Key{
		Name: name, Default: def, Help: help, Takes: "true or false", Choices: []string{"true", "false"},
		get: func(s *Settings) any { return *field(s) },
		set: func(s *Settings, value string) error {
			switch strings.ToLower(value) {
			case "true", "on", "yes", "1":
				*field(s) = true
			case "false", "off", "no", "0":
				*field(s) = false
			default:
				return errors.New("use true or false")
			}
			return nil
		},
	}
}

// word is a setting that holds any text which check accepts.
func word(name, def, help string, check func(string) error, field func(*Settings) *string) Key {
	return Key{
		Name: name, Default: def, Help: help, Takes: "text", freeText: true,
		get: func(s *Settings) any { return *field(s) },
		set: func(s *Settings, value string) error {
			err := check(value)
			if err == nil {
				*field(s) = value
			}
			return err
		},
	}
}

func choice(name, def, help string, choices []string, field func(*Settings) *string) Key {
	k := word(name, def, help, func(value string) error {
		if !slices.Contains(choices, value) {
			return fmt.Errorf("use one of %s", strings.Join(choices, ", "))
		}
		return nil
	}, field)
	exact := k.set
	k.set = func(s *Settings, value string) error { return exact(s, strings.ToLower(value)) }
	k.Takes, k.Choices, k.freeText = strings.Join(choices, ", "), choices, false
	return k
}

func number(name, def, help string, least, most int, field func(*Settings) *int) Key {
	return Key{
		Name: name, Default: def, Help: help, Takes: fmt.Sprint(least, " to ", most),
		get: func(s *Settings) any { return *field(s) },
		set: func(s *Settings, value string) error {
			n, err := strconv.Atoi(value)
			if err != nil || n < least || n > most {
				return fmt.Errorf("use a whole number from %d to %d", least, most)
			}
			*field(s) = n
			return nil
		},
	}
}

func duration(name, def, help string, least, most time.Duration, field func(*Settings) *time.Duration) Key {
	return Key{
		Name: name, Default: def, Help: help, Takes: formatDuration(least) + " to " + formatDuration(most),
		get: func(s *Settings) any { return formatDuration(*field(s)) },
		set: func(s *Settings, value string) error {
			d, err := ParseDuration(value)
			if err != nil {
				return err
			}
			if d < least || d > most {
				return fmt.Errorf("use %s to %s", formatDuration(least), formatDuration(most))
			}
			*field(s) = d
			return nil
		},
	}
}

// ParseDuration reads Go's durations, such as 90s and 1h30m, and days, such as 2d.
func ParseDuration(value string) (time.Duration, error) {
	value = strings.ToLower(strings.ReplaceAll(value, " ", ""))
	if number, ok := strings.CutSuffix(value, "d"); ok {
		if days, err := strconv.ParseUint(number, 10, 16); err == nil {
			return time.Duration(days) * 24 * time.Hour, nil
		}
	}
	d, err := time.ParseDuration(value)
	if err != nil {
		return 0, errors.New("use a duration with its unit, such as 30s, 10m, 2h or 1d")
	}
	return d, nil
}

// formatDuration drops the zero units that Duration.String appends.
func formatDuration(d time.Duration) string {
	s := d.String()
	if strings.HasSuffix(s, "m0s") {
		s = strings.TrimSuffix(s, "0s")
	}
	if strings.HasSuffix(s, "h0m") {
		s = strings.TrimSuffix(s, "0m")
	}
	return s
}
