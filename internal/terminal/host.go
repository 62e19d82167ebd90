package terminal

type host interface {
	name() string
}

var hosts = []host{tmux{}, kitty{}, wezterm{}}

func hostNamed(name string) host {
	for _, h := range hosts {
		if h.name() == name {
			return h
		}
	}
	return nil
}
