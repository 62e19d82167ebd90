version: "2"

run:
  build-tags: [e2e, agents, bench, wine, appkit, editors, desktops]
  allow-parallel-runners: true

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - nolintlint
    - unconvert
    - usestdlibvars
    - wastedassign
  exclusions:
    presets: [std-error-handling]
  settings:
    # Imports point down this list, never up:
    # cmd, tray, statusd, hookinstaller, hooks, assets, internal.
    # A "lax" rule allows whatever it does not deny.
    depguard:
      rules:
        product:
          list-mode: lax
          files: ["!$test", "!${base-path}/test/**"]
          deny:
            - {pkg: agentlight/test, desc: only tests may use the test rig}
        # The verdict is a pure function, so resolve and all that it imports do no I/O.
        pure:
          list-mode: strict
          files:
            - "!$test"
            - "${base-path}/statusd/internal/resolve/*.go"
            - "${base-path}/internal/{advice,pane,proc/procid,status,text}/*.go"
          allow:
            - agentlight/internal/advice$
            - agentlight/internal/pane$
            - agentlight/internal/proc/procid$
            - agentlight/internal/status$
            - agentlight/internal/text$
            - bytes$
            - cmp$
            - crypto/sha256$
            - encoding
            - errors$
            - fmt$
            - iter$
            - maps$
            - math$
            - path$
            - reflect$
            - regexp$
            - slices$
            - strconv$
            - strings$
            - time$
            - unicode
        statusd:
          list-mode: lax
          files: ["${base-path}/statusd/**"]
          deny:
            - &tray {pkg: agentlight/tray, desc: imports point down}
        hookinstaller:
          list-mode: lax
          files: ["${base-path}/hookinstaller/**"]
          deny:
            - *tray
            - &statusd {pkg: agentlight/statusd, desc: imports point down}
        hooks:
          list-mode: lax
          files: ["${base-path}/hooks/**"]
          deny:
            - *tray
            - *statusd
            - &hookinstaller {pkg: agentlight/hookinstaller, desc: imports point down}
        assets:
          list-mode: lax
          files: ["${base-path}/assets/**"]
          deny:
            - *tray
            - *statusd
            - *hookinstaller
            - &hooks {pkg: agentlight/hooks, desc: imports point down}
        internal:
          list-mode: lax
          files: ["${base-path}/internal/**"]
          deny:
            - *tray
            - *statusd
            - *hookinstaller
            - *hooks
            - {pkg: agentlight/assets, desc: imports point down}
