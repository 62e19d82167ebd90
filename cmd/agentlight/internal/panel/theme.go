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
	// few is set for a terminal with 16 colours, where the nearest one to our yellow is red.
	few  bool
	hues config.Light
}

func (t theme) tone() shade {
	if t.few {
		return unknown
	}
	return t.shade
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
	t.shade = light
	if answer.IsDark() {
		t.shade = dark
	}
}

func (t theme) pick(colours [3]string) color.Color { return lipgloss.Color(colours[t.tone()]) }

func (t theme) hue(name string) lipgloss.Style {
	if t.tone() == dark {
		return lipgloss.NewStyle().Foreground(config.HueColour(name))
	}
	own, onLight := palette(name)
	return lipgloss.NewStyle().Foreground(t.pick([3]string{unknown: own, light: onLight}))
}

func (t theme) accent() lipgloss.Style { return t.hue("blue") }

func (t theme) bold() lipgloss.Style { return lipgloss.NewStyle().Bold(true) }

func (t theme) dim() lipgloss.Style { return t.grey([3]string{dark: "#9e9e9e", light: "#626262"}) }

func (t theme) faint() lipgloss.Style { return t.grey([3]string{dark: "#4e4e4e", light: "#c6c6c6"}) }

func (t theme) grey(colours [3]string) lipgloss.Style {
	return lipgloss.NewStyle().Foreground(t.pick(colours)).Faint(t.tone() == unknown)
}

func (t theme) highlight(style lipgloss.Style) lipgloss.Style {
	if t.tone() == unknown {
		return style
	}
	return style.Background(t.pick([3]string{dark: "#303030", light: "#eeeeee"}))
}

// lamp is the style of a light, in the user's hues.
func (t theme) lamp(l status.Light) lipgloss.Style {
	hue := t.hues.Hue(l)
	switch own, _ := palette(hue); {
	case hue == "":
		return t.dim()
	case l == status.Waiting && t.tone() == unknown && t.shade != dark && own != "":
		// A terminal's own yellow cannot be read on white, but black on it always can.
		return lipgloss.NewStyle().Foreground(lipgloss.Black).Background(lipgloss.Color(own))
	}
	return t.hue(hue).Bold(l == status.Waiting)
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
