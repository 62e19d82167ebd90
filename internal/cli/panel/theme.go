package panel

import (
	"image/color"
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"agentlight/internal/config"
	"agentlight/internal/status"
)

type shade int

const (
	unknown shade = iota // the terminal did not tell: use its own 16 colours
	dark
	light
)

// theme turns meanings into styles. It never paints the whole background.
type theme struct {
	shade shade
	hues  config.Light
}

// palette gives a hue's colour in the terminal's own palette, and on a light background.
func palette(hue string) (own, onLight string) {
	switch hue {
	case "red":
		return "1", "#c4261d"
	case "orange":
		return "9", "#b34d00"
	case "yellow":
		return "3", "#8f6400"
	case "green":
		return "2", "#17772f"
	case "teal":
		return "6", "#00756a"
	case "cyan":
		return "14", "#00708f"
	case "blue":
		return "12", "#1559c7"
	case "purple":
		return "5", "#7139c4"
	case "pink":
		return "13", "#b82873"
	}
	return "", "#30343a"
}

// guess reads COLORFGBG, which some terminals set instead of answering a query.
func (t *theme) guess(colorFGBG string) {
	switch colorFGBG[strings.LastIndexByte(colorFGBG, ';')+1:] {
	case "0", "8":
		t.shade = dark
	case "7", "15":
		t.shade = light
	}
}

func (t *theme) background(answer tea.BackgroundColorMsg) {
	if t.shade = light; answer.IsDark() {
		t.shade = dark
	}
}

func (t theme) pick(colours [3]string) color.Color { return lipgloss.Color(colours[t.shade]) }

func (t theme) hue(name string) lipgloss.Style {
	if t.shade == dark {
		return lipgloss.NewStyle().Foreground(config.HueColour(name))
	}
	own, onLight := palette(name)
	return lipgloss.NewStyle().Foreground(t.pick([3]string{unknown: own, light: onLight}))
}

func (t theme) accent() lipgloss.Style { return t.hue("blue") }

func (t theme) bold() lipgloss.Style { return lipgloss.NewStyle().Bold(true) }

func (t theme) dim() lipgloss.Style { return t.grey([3]string{dark: "#9198a1", light: "#626a73"}) }

func (t theme) faint() lipgloss.Style { return t.grey([3]string{dark: "#4a5059", light: "#bfc5cc"}) }

func (t theme) grey(colours [3]string) lipgloss.Style {
	return lipgloss.NewStyle().Foreground(t.pick(colours)).Faint(t.shade == unknown)
}

func (t theme) highlight(style lipgloss.Style) lipgloss.Style {
	return style.Background(t.pick([3]string{dark: "#303030", light: "#eeeeee"}))
}

// lamp is the style of a light, in the user's hues.
func (t theme) lamp(l status.Light) lipgloss.Style {
	if hue := t.hues.Hue(l); hue != "" {
		return t.hue(hue).Bold(l == status.Waiting)
	}
	return t.dim()
}

// rule is a line across the screen, with a title in it if there is one.
func (t theme) rule(title string, width int) line {
	var spans []span
	if title != "" {
		spans = cut([]span{{text: "─ ", style: t.faint()}, {text: title + " ", style: t.dim()}}, width)
	}
	return join(append(spans, span{text: strings.Repeat("─", max(width-widthOf(spans...), 0)), style: t.faint()})...)
}

// mark is the bar beside the selected row, which shows without any colour too.
func (t theme) mark(selected bool) span {
	if selected {
		return span{text: "▌", style: t.accent()}
	}
	return span{text: " "}
}
