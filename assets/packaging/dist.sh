#!/bin/sh
# dist.sh FOLDER SYSTEM-ARCH...
# Builds the release files into FOLDER. `make dist` sets the variables.
set -eu
mkdir -p "$1"
out=$(cd "$1" && pwd)
shift
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
umask 022

# Package managers want a version that starts with a digit; a commit's name is none.
case $VERSION in
v[0-9]*.* | [0-9]*.*) version=${VERSION#v} ;;
*) version=0.0.0+$(printf %s "$VERSION" | tr -c 'A-Za-z0-9' .) ;;
esac

# build SYSTEM ARCH COMMAND OUTPUT [LINKER-FLAG]
build() {
	cgo=0
	[ "$1/$3" != darwin/agentlight ] || cgo=1
	CGO_ENABLED=$cgo GOOS=$1 GOARCH=$2 go build -trimpath -ldflags "$LDFLAGS ${5:-}" -o "$4" "./cmd/$3"
}

linux() {
	for command in agentlight agentlight-hook; do
		build linux "$1" $command "$work/$command"
	done
	sh "$here/lay-out.sh" "$work" "$EXTRAS" "$work/$name"
	gzip -9n "$work/$name"/share/man/man1/*.1
	# Whoever unpacks this as root should not get the builder's account as the owner.
	owner='--uid 0 --gid 0'
	if tar --version | grep -q GNU; then owner='--owner=0 --group=0'; fi
	# shellcheck disable=SC2086
	COPYFILE_DISABLE=1 tar $owner --numeric-owner -C "$work" -czf "$out/$name.tar.gz" "$name"
	for format in deb rpm; do
		(cd "$work/$name" && PACKAGE_ARCH=$1 PACKAGE_VERSION=$version "$NFPM" package -f "$here/nfpm.yaml" -p $format -t "$out")
	done
}

# A Windows program either always gets a console or never has one to print to,
# so the same program is linked both ways. The hook shares its shell's console: as a GUI
# program it would show the busy pointer at each start.
windows() {
	build windows "$1" agentlight "$work/$name/agentlight.exe"
	build windows "$1" agentlight "$work/$name/agentlight-tray.exe" -H=windowsgui
	build windows "$1" agentlight-hook "$work/$name/agentlight-hook.exe"
	for program in agentlight agentlight-tray; do
		"$WINRES" patch --no-backup --in "$here/winres.json" --product-version "$version" --file-version "$version" "$work/$name/$program.exe"
	done
	cp LICENSE "$work/$name/LICENSE.txt"
	cp assets/fonts/OFL.txt "$work/$name"
	cp "$EXTRAS/agentlight.ps1" "$work/$name/completion.ps1"
	(cd "$work" && zip -qrX "$out/$name.zip" "$name")
}

macos() {
	# Left alone, clang stamps the builder's own version into the program, and Finder refuses it on any older macOS.
	oldest=-mmacosx-version-min=$(plutil -extract LSMinimumSystemVersion raw "$here/Info.plist")
	export CGO_CFLAGS="-O2 $oldest" CGO_LDFLAGS="$oldest"
	mkdir -p "$work/universal"
	for command in agentlight agentlight-hook; do
		build darwin amd64 $command "$work/intel"
		build darwin arm64 $command "$work/apple"
		lipo -create -output "$work/universal/$command" "$work/intel" "$work/apple"
		rm "$work/intel" "$work/apple"
	done
	sh "$here/bundle.sh" "$work/universal" "$version" "$work/agentlight.app"
	ditto -c -k --keepParent "$work/agentlight.app" "$out/$name.zip"
}

rm -f "$out"/agentlight[-_][0-9]* "$out/checksums.txt" "$out/agentlight.rb" "$out/agentlight.json"
for target; do
	name=agentlight-$version-$target
	case $target in
	linux-* | windows-* | macos-universal) "${target%-*}" "${target#*-}" ;;
	*) echo "dist.sh: there is no target $target" >&2 && exit 2 ;;
	esac
done

cd "$out"
if command -v sha256sum >/dev/null; then sha256sum agentlight*; else shasum -a 256 agentlight*; fi >checksums.txt
cat checksums.txt
