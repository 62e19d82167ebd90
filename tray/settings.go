package tray

import (
	"slices"
	"strconv"

	"agentlight/hookinstaller"
	"agentlight/hooks"
	"agentlight/internal/config"
	"agentlight/internal/draw"
	"agentlight/internal/status"
)

// choice is one of the values that a setting can have.
func (v view) choice(label, key, value, current string) entry {
	return entry{Label: v.words.Say(label), Checkbox: true, Checked: value == current, Click: func() { v.do.set(key, value) }}
}

func (v view) toggle(label, key string, on bool) entry {
	return entry{Label: v.words.Say(label), Checkbox: true, Checked: on, Click: func() { v.do.set(key, strconv.FormatBool(!on)) }}
}

func (v view) lightsMenu() entry {
	style := v.Settings.Light.Style
	entries := []entry{
		v.choice("menu.style.classic", "light.style", "classic", style),
		v.choice("menu.style.minimal", "light.style", "minimal", style),
		separator,
	}
	for _, light := range draw.Order {
		entries = append(entries, v.hueMenu(light))
	}
	return entry{Label: v.words.Say("menu.lights"), Entries: entries}
}

// hueMenu offers the palette. A hue that another light has says which, and cannot be chosen.
func (v view) hueMenu(light status.Light) entry {
	hues, key := v.Settings.Light, "light."+string(light)
	menu := entry{Label: v.words.Say(key), Icon: v.icons.forHue(v.theme(), hues.Hue(light))}
	for _, hue := range config.Hues {
		e := v.choice("hue."+hue, key, hue, hues.Hue(light))
		e.Icon = v.icons.forHue(v.theme(), hue)
		for _, other := range draw.Order {
			if other != light && hues.Hue(other) == hue {
				e.Label, e.Disabled = v.words.Say("hue.taken", "hue", e.Label, "light", v.words.Say("light."+string(other))), true
			}
		}
		menu.Entries = append(menu.Entries, e)
	}
	return menu
}

func (v view) popInMenu() entry {
	menu := entry{Label: v.words.Say("menu.popin")}
	for _, on := range []string{"all", "attention", "requests", "never"} {
		menu.Entries = append(menu.Entries, v.choice("menu.popin."+on, "popin.on", on, v.Settings.Popin.On))
	}
	menu.Entries = append(menu.Entries, separator, v.toggle("menu.popin.motion", "popin.motion", v.Settings.Popin.Motion),
		v.toggle("menu.popin.answers", config.AnswersKey, v.Settings.Answers.Enabled),
		entry{Label: v.words.Say("answers.note"), Disabled: true})
	return menu
}

func (v view) notifyMenu() entry {
	n := v.Settings.Notify
	return entry{Label: v.words.Say("menu.notify"), Entries: []entry{
		v.toggle("menu.notify.enabled", "notify.enabled", n.Enabled),
		v.toggle("menu.notify.done", "notify.done", n.Done),
		v.toggle("menu.notify.sound", "notify.sound", n.Sound),
	}}
}

func (v view) hooksMenu() entry {
	entries := pool(len(hooks.Agents()), v.agents, func(agent hookinstaller.Agent) entry {
		if agent.Installed {
			return entry{Label: v.words.Say("menu.hooks.uninstall", "agent", agent.Title), Click: func() { v.do.uninstall(agent.Name) }}
		}
		return entry{Label: v.words.Say("menu.hooks.install", "agent", agent.Title), Click: func() { v.do.install(agent.Name) }}
	})
	return entry{Label: v.words.Say("menu.hooks"), Entries: entries, Hidden: len(v.agents) == 0}
}

func (v view) loginEntry() entry {
	return entry{
		Label: v.words.Say("menu.login"), Checkbox: true, Checked: v.atLogin, Hidden: len(v.agents) == 0,
		Click: func() { v.do.startAtLogin(!v.atLogin) },
	}
}

// needsHooks reports whether no agent has the hooks, though one could.
func (s setUp) needsHooks() bool {
	return len(s.wanting) > 0 && !slices.ContainsFunc(s.agents, func(a hookinstaller.Agent) bool { return a.Installed })
}
