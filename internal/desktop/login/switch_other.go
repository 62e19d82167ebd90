//go:build unix && !darwin

package login

func offInLoginItems(string) bool { return false }
