package terminal

func isRaw(string) bool { return false }
