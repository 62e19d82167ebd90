#!/bin/sh
# bundle.sh PROGRAMS VERSION APP
# Makes agentlight.app from the two programs. Only a bundle gets macOS's notification centre.
set -eu
programs=$1 target=$3
here=$(dirname "$0")
umask 022
# A bundle's version is numbers and dots.
case $2 in
v[0-9]*.* | [0-9]*.*) version=${2#v} ;;
*) version=0.0.0 ;;
esac

# iCloud marks a bundle in a folder that it syncs, and codesign refuses the mark. So it is made elsewhere.
rm -rf "$target"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
app=$work/agentlight.app
mkdir -p "$app/Contents/MacOS" "$app/Contents/Resources"
cp "$programs/agentlight" "$programs/agentlight-hook" "$app/Contents/MacOS"
sed "s/@VERSION@/${version%%[+-]*}/" "$here/Info.plist" >"$app/Contents/Info.plist"
cp "$here/agentlight.icns" "$here/../../LICENSE" "$here/../fonts/OFL.txt" "$app/Contents/Resources"
xattr -cr "$app"
# The hook is copied out of the bundle, so it needs a signature of its own.
codesign --force --sign - "$app/Contents/MacOS/agentlight-hook"
codesign --force --sign - "$app"
mv "$app" "$target"
