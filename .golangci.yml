version: "2"

run:
  build-tags: [e2e, bench, wine]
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
    # cmd, internal/cli, tray, statusd, hookinstaller, hooks, assets, the leaves in internal.
    # A "lax" rule allows whatever it does not deny.
    depguard:
      rules:
        product:
          list-mode: lax
          files: ["!$test", "!${base-path}/test/**"]
          deny:
            - {pkg: agentlight/test, desc: only tests may use the test rig}
        tray:
          list-mode: lax
          files: ["${base-path}/tray/**"]
          deny:
            - &cli {pkg: agentlight/internal/cli, desc: imports point down}
        statusd:
          list-mode: lax
          files: ["${base-path}/statusd/**"]
          deny:
            - *cli
            - &tray {pkg: agentlight/tray, desc: imports point down}
        hookinstaller:
          list-mode: lax
          files: ["${base-path}/hookinstaller/**"]
          deny:
            - *cli
            - *tray
            - &statusd {pkg: agentlight/statusd, desc: imports point down}
        hooks:
          list-mode: lax
          files: ["${base-path}/hooks/**"]
          deny:
            - *cli
            - *tray
            - *statusd
            - &hookinstaller {pkg: agentlight/hookinstaller, desc: imports point down}
        assets:
          list-mode: lax
          files: ["${base-path}/assets/**"]
          deny:
            - *cli
            - *tray
            - *statusd
            - *hookinstaller
            - &hooks {pkg: agentlight/hooks, desc: imports point down}
        leaves:
          list-mode: lax
          files: ["${base-path}/internal/**", "!${base-path}/internal/cli/**"]
          deny:
            - *cli
            - *tray
            - *statusd
            - *hookinstaller
            - *hooks
            - {pkg: agentlight/assets, desc: imports point down}
