// agentlight's companion for VS Code and its forks. It talks through two files, named after the
// extension host's pid: it describes its window in PID.json, and shows the terminal that PID.show names.
// It reads no terminal and opens no socket.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const vscode = require("vscode");

/** The installer puts the folder's path here. */
const folder = "@FOLDER@";
const description = path.join(folder, `${process.pid}.json`);
const request = path.join(folder, `${process.pid}.show`);

/**
 * Each terminal's first process. Asking a terminal that failed to start would wait for ever.
 * @type {Map<import("vscode").Terminal, number>}
 */
const shells = new Map();

/** @param {() => void} work */
function orLog(work) {
  try {
    work();
  } catch (error) {
    console.warn("agentlight:", error);
  }
}

function describe() {
  const { activeTerminal, state } = vscode.window;
  const window = {
    version: 1,
    editor: vscode.env.appName,
    workspace: vscode.workspace.name ?? "",
    focused: state.focused,
    terminals: [...shells.values()],
    front: (activeTerminal && shells.get(activeTerminal)) ?? 0,
  };
  orLog(() => {
    fs.writeFileSync(`${description}.tmp`, JSON.stringify(window), { mode: 0o600 });
    fs.renameSync(`${description}.tmp`, description);
  });
}

/** @param {import("vscode").Terminal} terminal */
async function track(terminal) {
  const pid = await terminal.processId;
  if (pid && vscode.window.terminals.includes(terminal)) {
    shells.set(terminal, pid);
    describe();
  }
}

function serve() {
  if (!fs.existsSync(request)) {
    return;
  }
  const wanted = Number(fs.readFileSync(request, "utf8"));
  for (const [terminal, pid] of shells) {
    if (pid === wanted) {
      terminal.show();
    }
  }
  fs.rmSync(request, { force: true });
}

/** Removes the files of windows that crashed. */
function sweep() {
  for (const name of fs.readdirSync(folder)) {
    try {
      process.kill(Number.parseInt(name, 10), 0); // signal 0 only asks whether it lives
    } catch (error) {
      if (/** @type {{code?: string}} */ (error).code === "ESRCH") {
        fs.rmSync(path.join(folder, name), { force: true });
      }
    }
  }
}

/** @param {import("vscode").ExtensionContext} context */
exports.activate = (context) => {
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  orLog(sweep);
  const watcher = fs.watch(folder, () => orLog(serve));
  watcher.on("error", (error) => console.warn("agentlight:", error));
  context.subscriptions.push(
    { dispose: () => watcher.close() },
    vscode.window.onDidOpenTerminal(track),
    vscode.window.onDidCloseTerminal((terminal) => {
      shells.delete(terminal);
      describe();
    }),
    vscode.window.onDidChangeActiveTerminal(describe),
    vscode.window.onDidChangeWindowState(describe),
  );
  vscode.window.terminals.forEach(track);
  describe();
};

exports.deactivate = () => fs.rmSync(description, { force: true });
