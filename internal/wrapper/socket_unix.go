//go:build unix

package wrapper

func lastResort() string { return "/tmp" }
