#!/bin/sh
# scratch.sh COMMAND...
# Runs a test binary with a home of its own and none of the caller's terminal,
# bus, display or agent variables. Go keeps its caches, for tests that build.
set -eu
home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
trap 'exit 130' INT TERM

# Without an address, D-Bus libraries look for the user's real bus.
set -- HOME="$home" USERPROFILE="$home" APPDATA="$home/Roaming" LOCALAPPDATA="$home/Local" \
	XDG_RUNTIME_DIR="$home" TMUX_TMPDIR="$home" DBUS_SESSION_BUS_ADDRESS="unix:path=$home/no-bus" "$@"
for name in GOCACHE GOMODCACHE GOPATH GOENV GOFLAGS GOTOOLCHAIN GOPROXY CGO_ENABLED; do
	set -- "$name=$(go env "$name")" "$@"
done
for name in PATH PWD TMPDIR TMP TEMP LANG USER CI GOCOVERDIR GORACE SYSTEMROOT COMSPEC PATHEXT; do
	if value=$(printenv "$name"); then set -- "$name=$value" "$@"; fi
done
env -i "$@"
