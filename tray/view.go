package tray

import (
	"image"
	"time"

	"agentlight/internal/draw"
	"agentlight/internal/i18n"
	"agentlight/internal/status"
	"agentlight/internal/text"
	"agentlight/tray/internal/trayicon"
)

// view turns the facts of one moment into a face and a menu.
type view struct {
	facts
	words i18n.Catalogue
	icons *icons
	now   time.Time
	do    actions
}

func (v view) theme() draw.Theme { return draw.Theme(v.Settings.Light) }

// tooltipRows is the most sessions that the tooltip lists.
const tooltipRows = 12

func (v view) face() trayicon.Face {
	lines := []string{v.Counts.RollUp(v.words)}
	// Before the sessions, as Windows cuts the end off.
	for _, w := range v.warnings() {
		lines = append(lines, w.what)
	}
	lines = append(lines, v.lostHosts()...)
	listed := v.ByAttention()[:min(len(v.Sessions), tooltipRows)]
	for _, s := range listed {
		lines = append(lines, v.describe(s, s.Doing(v.words, v.now)))
	}
	if more := v.Counts.Total() - len(listed); more > 0 {
		lines = append(lines, v.words.Count("more", more))
	}
	if v.MutedUntil.After(v.now) {
		lines = append(lines, v.until("muted", v.MutedUntil))
	}
	if v.needsHooks() && len(listed) == 0 {
		lines = append(lines, v.words.Say("hint.hooks"))
	}
	return trayicon.Face{Icon: v.icons.forTray(v.theme(), draw.Summary(v.Snapshot)), Spoken: v.State.Spoken(v.words), Tooltip: lines}
}

func (v view) describe(s status.Session, state string) string {
	return status.Line(s.Title(), state+s.DoubtMark(), v.until("since", s.Since))
}

// warning is a problem of the light, or a step that the user still owes.
type warning struct{ what, fix string }

func (v view) warnings() []warning {
	var warnings []warning
	for _, problem := range v.Problems {
		warnings = append(warnings, warning{problem.Warning(v.words), problem.Message})
	}
	for _, step := range v.owed {
		warnings = append(warnings, warning{text.Clean(step.What, 120), step.Fix})
	}
	return warnings[:min(len(warnings), warningRows)]
}

// until fills a phrase's {time}.
func (v view) until(key string, t time.Time) string {
	return v.words.Say(key, "time", v.words.Clock(t, v.now))
}

func (v view) lostHosts() []string {
	var lines []string
	for _, host := range v.Hosts {
		if host.Problem != "" {
			lines = append(lines, status.Line(v.words.Say("host.lost", "host", text.Clean(host.Name, 40)), v.until("since", host.Since)))
		}
	}
	return lines
}

// trueUntil returns when a word of the face or the menu goes out of date by itself, or zero for never.
func (v view) trueUntil() time.Time {
	ends := []time.Time{v.MutedUntil}
	for _, s := range v.Sessions {
		ends = append(ends, s.SnoozedUntil)
	}
	if len(v.Sessions)+len(v.Hosts)+len(v.meters) > 0 { // today's times get their date
		ends = append(ends, time.Date(v.now.Year(), v.now.Month(), v.now.Day()+1, 0, 0, 0, 0, v.now.Location()))
	}
	var first time.Time
	for _, end := range ends {
		if end.After(v.now) && (first.IsZero() || end.Before(first)) {
			first = end
		}
	}
	return first
}

// icons keeps the pictures of the current theme, so that each is drawn once.
type icons struct {
	theme draw.Theme
	kept  map[iconKey]*trayicon.Icon
}

type iconKey struct {
	inMenu bool
	lamp   draw.Lamp
	hue    string
}

func (c *icons) get(theme draw.Theme, key iconKey, draw func(size int) *image.RGBA) *trayicon.Icon {
	if c.kept == nil || theme != c.theme {
		c.theme, c.kept = theme, map[iconKey]*trayicon.Icon{}
	}
	if c.kept[key] == nil && key.inMenu {
		c.kept[key] = trayicon.MenuIcon(draw)
	} else if c.kept[key] == nil {
		c.kept[key] = trayicon.TrayIcon(draw)
	}
	return c.kept[key]
}

func (c *icons) forTray(theme draw.Theme, lamp draw.Lamp) *trayicon.Icon {
	return c.get(theme, iconKey{lamp: lamp}, func(size int) *image.RGBA { return theme.Icon(lamp, size) })
}

func (c *icons) forRow(theme draw.Theme, lamp draw.Lamp) *trayicon.Icon {
	return c.get(theme, iconKey{inMenu: true, lamp: lamp}, func(size int) *image.RGBA { return theme.Badge(lamp, size) })
}

func (c *icons) forHue(theme draw.Theme, hue string) *trayicon.Icon {
	return c.get(theme, iconKey{inMenu: true, hue: hue}, func(size int) *image.RGBA { return draw.Swatch(hue, size) })
}
