// KWin runs this with `job` defined before it. Plasma 5 says "client" where Plasma 6 says "window".

/** @param {string} method @param {string} argument */
function tell(method, argument) {
  callDBus(job.caller, '/', 'org.agentlight.Windows', method, argument);
}

function list() {
  const all = workspace.windowList ? workspace.windowList() : workspace.clientList();
  const found = [];
  for (let i = 0; i < all.length; i++) {
    const w = all[i];
    const id = String(w.internalId);
    if (id === job.activate) {
      w.minimized = false;
      workspace[workspace.windowList ? 'activeWindow' : 'activeClient'] = w;
    }
    if (w.normalWindow) {
      found.push({ID: id, PID: w.pid, Title: w.caption, Active: w.active, FullScreen: w.fullScreen});
    }
  }
  return found;
}

function follow() {
  /** @type {KWinWindow | null} */
  let active = null;
  const retitled = () => tell('Changed', 'title');
  /** @param {KWinWindow | null} w */
  const activated = (w) => {
    try {
      if (active) active.captionChanged.disconnect(retitled);
    } catch (closed) {
      void closed; // a closed window has no signals left
    }
    active = w;
    if (active) active.captionChanged.connect(retitled);
    tell('Changed', 'focus');
    // A caller that was killed cannot unload this script.
    callDBus('org.freedesktop.DBus', '/org/freedesktop/DBus', 'org.freedesktop.DBus', 'NameHasOwner', job.caller,
      /** @param {boolean} alive */ (alive) => {
        if (!alive) callDBus('org.kde.KWin', '/Scripting', 'org.kde.kwin.Scripting', 'unloadScript', job.name);
      });
  };
  (workspace.windowActivated || workspace.clientActivated).connect(activated);
  activated(workspace.activeWindow || workspace.activeClient);
}

if (job.follow) follow();
tell('Report', JSON.stringify(list()));
