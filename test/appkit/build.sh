#!/bin/sh
# build.sh FOLDER
# Builds a Linux agentlight whose pop-in, notifications and list of applications are the
# macOS ones, over GNUstep. The tray item stays Linux's, since systray's for macOS needs Apple's compiler.
set -eu
out=$(cd "$1" && pwd)
cd "$(dirname "$0")/../.."

# purego binds these at its start. agentlight calls none of them.
unused=
for name in objc_msgSend objc_msgSend_stret objc_msgSendSuper2 objc_msgSendSuper2_stret objc_allocateProtocol \
	objc_registerProtocol protocol_addMethodDescription protocol_addProtocol protocol_addProperty protocol_copyPropertyList2; do
	unused="$unused -Wl,--defsym=$name=standin_unused"
done
# shellcheck disable=SC2046,SC2086
gcc -shared -std=gnu11 $(gnustep-config --objc-flags | sed 's/-MMD -MP//') -w -x objective-c test/appkit/standin.m -x none \
	-o "$out/standin.so" $unused -Wl,--no-as-needed $(gnustep-config --gui-libs)

copy=$out/source
mkdir "$copy"
cp -R go.mod go.sum assets cmd hookinstaller hooks internal statusd tray "$copy"
go mod download github.com/ebitengine/purego
cp -R "$(go list -m -f '{{.Dir}}' github.com/ebitengine/purego)" "$copy/.purego"
cd "$copy"
chmod -R u+w .purego
go mod edit -replace github.com/ebitengine/purego=./.purego

# The GNU runtime has no objc_msgSend: it finds the method, and the caller calls that.
sed -i -E -e 's|/usr/lib/libobjc.A.dylib|standin.so|' \
	-e 's/RegisterFunc\(&fn, objc_msgSend(_stret)?_fn\)/RegisterFunc(\&fn, findMethod(id, sel))/' \
	-e 's/^\ttheBlocksCache = /\tpurego.RegisterLibFunc(\&findMethod, objc, "standin_method")\n&/' \
	-e '$a var findMethod func(ID, SEL) uintptr' .purego/objc/objc_runtime_darwin.go
sed -i 's|return "/System/Library/Frameworks/".*|return "standin.so"|' internal/appkit/appkit_darwin.go

cd internal/desktop
rm window/native_other.go window/consent_other.go login/switch_other.go notify/*bus.go
sed -i '/^\/\/go:build/d' notify/beeep.go notify/centre.go notify/*native.go
cd ../..
rm tray/internal/overlay/*_linux*.go
for file in .purego/objc/*_darwin.go internal/appkit/*_darwin.go tray/internal/overlay/*_darwin.go \
	internal/desktop/window/*_darwin.go internal/desktop/login/*_darwin.go internal/desktop/notify/*_darwin.go; do
	mv "$file" "${file%_darwin.go}_standin.go"
done
CGO_ENABLED=0 go build -buildvcs=false -trimpath -o "$out/" ./cmd/agentlight
