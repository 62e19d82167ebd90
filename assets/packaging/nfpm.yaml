# Read in a folder that lay-out.sh has filled. There are no install scripts:
# hooks belong to each user, and the tray renews them after an upgrade.
name: agentlight
arch: ${PACKAGE_ARCH}
version: ${PACKAGE_VERSION}
section: devel
maintainer: The agentlight authors
license: MIT
description: |-
  A traffic light for coding agents
  Shows in the system tray whether your coding agents are working,
  waiting for you, or have stopped.
umask: 0o022
contents:
  - {src: bin/*, dst: /usr/bin/}
  - {src: share/applications/*, dst: /usr/share/applications/}
  - {src: share/icons/hicolor/scalable/apps/*, dst: /usr/share/icons/hicolor/scalable/apps/}
  - {src: share/bash-completion/completions/*, dst: /usr/share/bash-completion/completions/}
  - {src: share/fish/vendor_completions.d/*, dst: /usr/share/fish/vendor_completions.d/}
  - {src: share/zsh/site-functions/*, dst: /usr/share/zsh/vendor-completions/, packager: deb}
  - {src: share/zsh/site-functions/*, dst: /usr/share/zsh/site-functions/, packager: rpm}
  - {src: share/man/man1/*, dst: /usr/share/man/man1/}
  - {src: share/doc/agentlight/LICENSE, dst: /usr/share/doc/agentlight/copyright, packager: deb}
  - {src: share/doc/agentlight/LICENSE, dst: /usr/share/licenses/agentlight/LICENSE, type: license, packager: rpm}
  - {src: share/doc/agentlight/OFL.txt, dst: /usr/share/doc/agentlight/OFL.txt}
