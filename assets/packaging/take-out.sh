#!/bin/sh
# take-out.sh PREFIX
# Removes the files that lay-out.sh put there, for `make uninstall`.
set -eu
prefix=$1
case $prefix in \~/*) prefix=$HOME${prefix#?} ;; esac
cd "$prefix"

rm -rf libexec/agentlight.app
rm -f bin/agentlight.exe bin/agentlight-tray.exe bin/agentlight-hook.exe
rm -f bin/agentlight bin/agentlight-hook share/applications/agentlight.desktop \
	share/icons/hicolor/scalable/apps/agentlight.svg share/bash-completion/completions/agentlight \
	share/zsh/site-functions/_agentlight share/fish/vendor_completions.d/agentlight.fish \
	share/man/man1/agentlight.1 share/man/man1/agentlight-*.1 share/doc/agentlight/LICENSE share/doc/agentlight/OFL.txt
[ ! -d share/doc/agentlight ] || rmdir share/doc/agentlight
