// The rig's hand inside VS Code. It runs the command in ~/probe/N.ask, and answers in N.answer.
"use strict";

const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const vscode = require("vscode");

const folder = path.join(os.homedir(), "probe");

/** @param {string} file */
async function serve(file) {
  const [command, ...args] = JSON.parse(fs.readFileSync(file, "utf8"));
  fs.rmSync(file);
  let answer;
  try {
    answer = { result: await vscode.commands.executeCommand(command, ...args) };
  } catch (error) {
    answer = { error: String(error) };
  }
  fs.writeFileSync(file.replace(/ask$/, "answer"), `${JSON.stringify(answer)}\n`);
}

/** @param {import("vscode").ExtensionContext} context */
exports.activate = (context) => {
  const timer = setInterval(() => {
    for (const name of fs.readdirSync(folder).filter((entry) => entry.endsWith(".ask"))) {
      serve(path.join(folder, name));
    }
  }, 50);
  context.subscriptions.push(
    { dispose: () => clearInterval(timer) },
    vscode.commands.registerCommand("probe.models", async () => (await vscode.lm.selectChatModels()).map((model) => model.id)),
    vscode.commands.registerCommand("probe.terminal", (/** @type {string} */ line) => {
      const terminal = vscode.window.createTerminal();
      terminal.show();
      terminal.sendText(line);
    }),
    vscode.commands.registerCommand("probe.set", (/** @type {string} */ key, /** @type {unknown} */ value) =>
      vscode.workspace.getConfiguration().update(key, value, vscode.ConfigurationTarget.Global)),
    // In a browser the terminal log is no file, but an output channel shows it.
    vscode.commands.registerCommand("probe.terminalLog", () =>
      vscode.workspace.textDocuments.find((document) => document.uri.scheme === "output" && document.uri.path.includes("terminal"))?.getText()),
  );
};
