#!/bin/sh
# manifests.sh FOLDER BASE-URL
# Writes a Homebrew formula and a Scoop manifest for the files in FOLDER's
# checksums.txt, which are to be served from BASE-URL.
set -eu
cd "$1"
base=${2%/}
# It goes into Ruby and JSON as it is.
case $base in
*[!A-Za-z0-9:/._~%+@-]*) echo "manifests.sh: write BASE_URL with letters, digits and :/._~%+@- only" >&2 && exit 2 ;;
https://?* | http://?*) ;;
*) echo "manifests.sh: BASE_URL must start with https:// or http://" >&2 && exit 2 ;;
esac
rm -f agentlight.rb agentlight.json

# has ENDING sets file, url and sum for the release file that ends so.
has() {
	line=$(grep -- "-$1\$" checksums.txt) || return
	sum=${line%% *} file=${line##*[ *]}
	url=$base/$(printf %s "$file" | sed 's/+/%2B/g')
	version=${file#agentlight-} && version=${version%"-$1"}
}

# source_in INDENT BLOCK ENDING
source_in() {
	has "$3" || return 0
	printf '%s\n' "$2 do" "  url \"$url\"" "  sha256 \"$sum\"" end | sed "s/^/$1/"
}

if has macos-universal.zip || has linux-amd64.tar.gz || has linux-arm64.tar.gz; then
	cat >agentlight.rb <<-END
		class Agentlight < Formula
		  desc "Traffic light for coding agents"
		  homepage "$base"
		  version "$version"
		  license "MIT"

		$(source_in '  ' on_macos macos-universal.zip)
		  on_linux do
		$(source_in '    ' on_intel linux-amd64.tar.gz)
		$(source_in '    ' on_arm linux-arm64.tar.gz)
		  end

		  def install
		    if OS.mac?
		      (libexec/"agentlight.app").install Dir["{,agentlight.app/}Contents"]
		      bin.install_symlink Dir[libexec/"agentlight.app/Contents/MacOS/*"]
		    else
		      prefix.install "bin", "share"
		    end
		  end

		  def caveats
		    "Run 'agentlight install' once, and 'agentlight uninstall' before you remove it."
		  end

		  test do
		    assert_match "agentlight", shell_output("#{bin}/agentlight version")
		  end
		end
	END
fi

architectures=
for pair in 64bit=amd64 arm64=arm64; do
	has "windows-${pair#*=}.zip" || continue
	architectures="${architectures:+$architectures,}
    \"${pair%=*}\": {\"url\": \"$url\", \"hash\": \"$sum\", \"extract_dir\": \"${file%.zip}\"}"
done
if [ -n "$architectures" ]; then
	cat >agentlight.json <<-END
		{
		  "version": "$version",
		  "description": "A traffic light for coding agents",
		  "homepage": "$base",
		  "license": "MIT",
		  "architecture": {$architectures
		  },
		  "bin": "agentlight.exe",
		  "shortcuts": [["agentlight-tray.exe", "agentlight"]],
		  "notes": "Run 'agentlight install' once, and 'agentlight uninstall' before you remove it."
		}
	END
fi
