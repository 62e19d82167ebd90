#!/bin/sh
# lay-out.sh PROGRAMS EXTRAS PREFIX
# Copies an installation into PREFIX: for `make install`, and for each package.
set -eu
programs=$1 extras=$2 prefix=$3
here=$(dirname "$0")
umask 022

# zsh leaves the ~ in PREFIX=~/.local as it is.
case $prefix in \~/*) prefix=$HOME${prefix#?} ;; esac

# put MODE FOLDER FILE...
put() {
	mode=$1 folder=$prefix/$2
	shift 2
	mkdir -p "$folder"
	install -m "$mode" "$@" "$folder"
}

if [ -d "$programs/agentlight.app" ]; then
	mkdir -p "$prefix/bin" "$prefix/libexec"
	rm -rf "$prefix/libexec/agentlight.app"
	cp -R "$programs/agentlight.app" "$prefix/libexec"
	for program in agentlight agentlight-hook; do
		ln -sf "../libexec/agentlight.app/Contents/MacOS/$program" "$prefix/bin/$program"
	done
elif [ "${OS:-}" = Windows_NT ]; then
	put 755 bin "$programs"/agentlight*.exe
else
	put 755 bin "$programs/agentlight" "$programs/agentlight-hook"
fi
put 644 share/applications "$here/agentlight.desktop"
put 644 share/icons/hicolor/scalable/apps "$here/agentlight.svg"
put 644 share/bash-completion/completions "$extras/agentlight"
put 644 share/zsh/site-functions "$extras/_agentlight"
put 644 share/fish/vendor_completions.d "$extras/agentlight.fish"
put 644 share/man/man1 "$extras"/*.1
put 644 share/doc/agentlight "$here/../../LICENSE" "$here/../fonts/OFL.txt"
