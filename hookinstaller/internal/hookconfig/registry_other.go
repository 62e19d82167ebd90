//go:build !windows

package hookconfig

func registryPolicy(string) string { return "" }
