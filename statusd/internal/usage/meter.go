// Package usage reads how much of each agent's allowance is used. Every
// provider is one file that turns its own format into Meters.
package usage

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"agentlight/internal/text"
)

// Kind says how a meter is drawn. Surfaces know kinds, never providers.
type Kind string

// The kinds of meter.
const (
	Quota   Kind = "quota"   // UsedPercent of a window
	Counter Kind = "counter" // an Amount of Unit, perhaps out of Limit
	State   Kind = "state"   // a word, such as "unlimited"
	Spend   Kind = "spend"   // an Amount of money in the currency Unit, perhaps out of Limit
)

// Meter is one reading. A nil number is unknown, which is not 0.
type Meter struct {
	Agent       string    `json:"agent"`
	AgentName   string    `json:"agent_name"`
	Kind        Kind      `json:"kind"`
	Label       string    `json:"label"`
	UsedPercent *float64  `json:"used_percent,omitempty"`
	Amount      *float64  `json:"amount,omitempty"`
	Limit       *float64  `json:"limit,omitempty"`
	Unit        string    `json:"unit,omitempty"`
	State       string    `json:"state,omitempty"`
	ResetsAt    time.Time `json:"resets_at,omitzero"`
	SampledAt   time.Time `json:"sampled_at"`
	// Stale is set when the provider was asked again and gave no answer.
	Stale bool `json:"stale,omitempty"`
}

// Value writes the reading: "42%", "3 requests", "$4.20 of $20.00", "unlimited" or "unknown".
func (m Meter) Value() string {
	switch {
	case m.Kind == Quota && m.UsedPercent != nil:
		// Rounding up would call an allowance spent while some is left.
		return strconv.FormatFloat(math.Floor(*m.UsedPercent+1e-9), 'f', 0, 64) + "%"
	case m.Kind == Counter && m.Amount != nil:
		return strings.TrimSpace(m.outOf(func(n float64) string {
			return strconv.FormatFloat(math.Round(n*100)/100, 'f', -1, 64)
		}) + " " + m.Unit)
	case m.Kind == Spend && m.Amount != nil && m.Unit == "USD":
		return m.outOf(func(n float64) string { return fmt.Sprintf("$%.2f", n) })
	case m.Kind == Spend && m.Amount != nil:
		return m.outOf(func(n float64) string { return fmt.Sprintf("%.2f", n) }) + " " + m.Unit
	case m.Kind == State && m.State != "":
		return m.State
	}
	return "unknown"
}

func (m Meter) outOf(format func(float64) string) string {
	if m.Limit == nil {
		return format(*m.Amount)
	}
	return format(*m.Amount) + " of " + format(*m.Limit)
}

// Fill is how full the meter's gauge is, from 0 to 1. It reports false for a
// meter that has no gauge.
func (m Meter) Fill() (float64, bool) {
	switch {
	case m.UsedPercent != nil:
		return min(max(*m.UsedPercent/100, 0), 1), true
	case m.Amount != nil && m.Limit != nil && *m.Limit > 0:
		return min(max(*m.Amount / *m.Limit, 0), 1), true
	}
	return 0, false
}

// Gauge draws the meter in width cells: the used part and the rest. Both are
// empty for a meter that has no gauge. Only 0 looks empty, and only 100% full.
func (m Meter) Gauge(width int) (used, rest string) {
	fill, ok := m.Fill()
	if !ok || width < 2 {
		return "", ""
	}
	cells := int(math.Round(fill * float64(width)))
	if fill > 0 && fill < 1 {
		cells = min(max(cells, 1), width-1)
	}
	return strings.Repeat("█", cells), strings.Repeat("░", width-cells)
}

// Resets writes when the window ends, such as "resets in 2h10m"; "" if that is unknown.
func (m Meter) Resets(now time.Time) string {
	if m.ResetsAt.IsZero() {
		return ""
	}
	return "resets in " + text.Span(m.ResetsAt.Sub(now))
}

// Age writes how old the reading is, such as "3m ago" or "2h05m ago, stale".
func (m Meter) Age(now time.Time) string {
	age := text.Span(now.Sub(m.SampledAt)) + " ago"
	if m.Stale {
		age += ", stale"
	}
	return age
}

// windowLabel names a window by its length.
func windowLabel(minutes int64) string {
	switch {
	case minutes%(24*60) == 0:
		return fmt.Sprintf("%dd", minutes/(24*60))
	case minutes%60 == 0:
		return fmt.Sprintf("%dh", minutes/60)
	}
	return fmt.Sprintf("%dm", minutes)
}
