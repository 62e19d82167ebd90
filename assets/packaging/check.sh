#!/bin/sh
# check.sh FOLDER
# Unpacks each release file for this machine, and uses it from there with an
# empty home and environment. Nothing is installed on the system.
set -eu
dist=$(cd "$1" && pwd)
arch=$(go env GOARCH)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# try NAME PREFIX
try() (
	home=$work/home-$1
	mkdir "$home"
	cd "$2"
	ls share/applications/agentlight.desktop share/icons/hicolor/scalable/apps/agentlight.svg share/man/man1/agentlight.1* \
		share/bash-completion/completions/agentlight share/zsh/*/_agentlight share/fish/*/agentlight.fish >/dev/null
	desktop-file-validate share/applications/agentlight.desktop
	env -i HOME="$home" PATH="$2/bin:/usr/bin:/bin" sh -ec '
		cd
		agentlight install claude
		echo "{\"session_id\": \"s\"}" | ~/.local/share/agentlight/bin/agentlight-hook claude UserPromptSubmit
		agentlight status --json | grep -q thinking
		agentlight autostart on
		desktop-file-validate .config/autostart/agentlight.desktop
		agentlight uninstall --purge
		test -z "$(find . ! -type d)"' >/dev/null
	echo "ok $1"
)

(cd "$dist" && sha256sum --quiet --check checksums.txt)

make --no-print-directory install DESTDIR="$work/staged here" PREFIX=/opt/light >/dev/null
try install "$work/staged here/opt/light"
make --no-print-directory uninstall DESTDIR="$work/staged here" PREFIX=/opt/light >/dev/null
test -z "$(find "$work/staged here" ! -type d)"

mkdir "$work/tar" "$work/rpm"
tar -C "$work/tar" --strip-components 1 -xzf "$dist"/agentlight-*-linux-"$arch".tar.gz
try tar "$work/tar"

dpkg-deb --extract "$dist"/agentlight_*_"$arch".deb "$work/deb"
try deb "$work/deb/usr"

rpm2archive - <"$(echo "$dist"/agentlight-*."$(uname -m)".rpm)" | tar -C "$work/rpm" -xz
try rpm "$work/rpm/usr"

# Windows decides by the PE header's subsystem whether a program gets a console.
unzip -qj "$dist"/agentlight-*-windows-amd64.zip -d "$work/zip"
file "$work/zip/agentlight.exe" | grep -q console
file "$work/zip/agentlight-tray.exe" | grep -q GUI
file "$work/zip/agentlight-hook.exe" | grep -q console
grep -q permonitorv2 "$work/zip/agentlight-tray.exe"
echo "ok zip"

mkdir "$work/manifests"
cp "$dist/checksums.txt" "$work/manifests"
sh "$(dirname "$0")/manifests.sh" "$work/manifests" https://example.com/v1/
for pair in windows-amd64.zip:json linux-"$arch".tar.gz:rb; do
	grep -q "\"$(sha256sum "$dist"/agentlight-*-"${pair%:*}" | cut -d' ' -f1)\"" "$work/manifests/agentlight.${pair#*:}"
done
node -e 'require(process.argv[1])' "$work/manifests/agentlight.json"
echo "ok manifests"
