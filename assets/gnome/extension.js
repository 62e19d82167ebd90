// agentlight in GNOME Shell. It draws what a tray sends it, lists and raises windows,
// reports the focus, binds the hotkey and lends the list the keyboard. It decides nothing and starts no process.
//
// For GNOME before 45 the installer rewrites the imports and the export, so keep their form.
import Clutter from 'gi://Clutter';
import Gio from 'gi://Gio';
import GLib from 'gi://GLib';
import Meta from 'gi://Meta';
import Shell from 'gi://Shell';
import St from 'gi://St';
import * as Main from 'resource:///org/gnome/shell/ui/main.js';
import * as PanelMenu from 'resource:///org/gnome/shell/ui/panelMenu.js';
import * as PopupMenu from 'resource:///org/gnome/shell/ui/popupMenu.js';

/**
 * @typedef {object} Entry
 * @property {number} id
 * @property {string} label
 * @property {string} [icon] a PNG in base64
 * @property {boolean} [separator]
 * @property {boolean} [checked]
 * @property {boolean} [disabled]
 * @property {Entry[]} [entries]
 */

const NAME = 'org.agentlight.Shell';
const PATH = '/org/agentlight/Shell';
const INTERFACE = `<node><interface name="${NAME}">
  <method name="Show">
    <arg type="ay" name="png"/><arg type="s" name="spoken"/><arg type="s" name="lines"/>
  </method>
  <method name="List"><arg type="s" name="json" direction="out"/></method>
  <method name="Activate"><arg type="u" name="id"/></method>
  <method name="Attention">
    <arg type="d" name="x" direction="out"/><arg type="d" name="y" direction="out"/>
  </method>
  <method name="BindKey"><arg type="s" name="accelerator"/><arg type="b" name="bound" direction="out"/></method>
  <method name="TakeKeyboard"><arg type="b" name="taken" direction="out"/></method>
  <method name="ReleaseKeyboard"/>
  <signal name="Hotkey"/>
  <signal name="Key"><arg type="u" name="keysym"/><arg type="b" name="down"/><arg type="b" name="repeat"/></signal>
  <signal name="KeyboardLost"/>
  <signal name="FocusMoved"/>
  <signal name="Retitled"/>
</interface></node>`;

const GAP = 6;

/**
 * When each window opened. It outlives the extension, which the lock screen stops.
 * @type {WeakMap<MetaWindow, number>}
 */
const opened = new WeakMap();

/** @param {Uint8Array} png */
function iconOf(png) {
  return Gio.BytesIcon.new(new GLib.Bytes(png));
}

function windows() {
  return global.display.list_all_windows().filter((w) => !w.is_override_redirect() && !w.is_skip_taskbar());
}

/** One tray's light in the top bar. */
class Light {
  /** @param {string} tray its name on the bus */
  constructor(tray) {
    this.tray = tray;
    this.cancel = new Gio.Cancellable();
    this.button = new PanelMenu.Button(0.5, 'agentlight');
    this.icon = new St.Icon({style_class: 'system-status-icon', style: 'icon-size: 22px; padding: 0; margin: 0'});
    this.button.add_child(this.icon);

    // The list is a label, because an open menu would take the keyboard.
    this.list = new St.Label({style_class: 'dash-label', style: 'text-align: left; border-radius: 12px', visible: false});
    Main.uiGroup.add_child(this.list);
    this.button.connect('notify::hover', () => this.placeList());

    this.menu = this.button.menu;
    this.rows = new PopupMenu.PopupMenuSection();
    this.menu.addMenuItem(this.rows);
    this.menu.box.remove_child(this.rows.actor);
    this.menu.box.add_child(scrolling(this.rows.actor));
    this.menu.connect('open-state-changed', () => {
      this.placeList();
      if (this.menu.isOpen) this.ask('Open', null, (menu) => this.fill(JSON.parse(menu), []));
    });
    Main.panel.addToStatusArea(`agentlight${tray}`, this.button);
  }

  /** @param {Uint8Array} png @param {string} spoken @param {string} lines */
  show(png, spoken, lines) {
    this.icon.gicon = iconOf(png);
    this.button.accessible_name = spoken;
    this.list.text = lines;
    this.placeList();
  }

  placeList() {
    this.list.visible = this.button.hover && !this.menu.isOpen;
    const monitor = Main.layoutManager.primaryMonitor;
    if (!this.list.visible || !monitor) return;
    const [x, y] = this.button.get_transformed_position();
    const [, width] = this.list.get_preferred_width(-1);
    const left = Math.min(x + (this.button.width - width) / 2, monitor.x + monitor.width - width - GAP);
    this.list.set_position(Math.round(Math.max(left, monitor.x + GAP)), Math.round(y + this.button.height + GAP));
    Main.uiGroup.set_child_above_sibling(this.list, null);
  }

  /** @param {string} method @param {GLib.Variant | null} values @param {(answer: string) => void} [then] */
  ask(method, values, then) {
    Gio.DBus.session.call(this.tray, '/org/agentlight/Menu', 'org.agentlight.Menu', method, values, null,
      Gio.DBusCallFlags.NO_AUTO_START, -1, this.cancel, (_, result) => {
        let answer;
        try {
          answer = Gio.DBus.session.call_finish(result);
        } catch {
          return; // the tray has gone, and its light goes with it
        }
        then?.(answer.get_child_value(0).get_string()[0]);
      });
  }

  /**
   * Shows the menu at the end of a trail of submenus. The shell's own submenus cannot nest.
   * @param {Entry[]} top @param {Entry[]} trail
   */
  fill(top, trail) {
    if (!this.menu.isOpen) return;
    this.menu.actor.grab_key_focus(); // or the menu closes with the row that has the focus
    this.rows.removeAll();
    const inside = trail[trail.length - 1];
    if (inside) {
      this.addLink(`‹  ${inside.label}`, () => this.fill(top, trail.slice(0, -1)));
      this.rows.addMenuItem(new PopupMenu.PopupSeparatorMenuItem());
    }
    for (const entry of inside?.entries ?? top) {
      if (entry.separator) {
        this.rows.addMenuItem(new PopupMenu.PopupSeparatorMenuItem());
      } else if (entry.entries) {
        const row = this.addLink(entry.label, () => this.fill(top, [...trail, entry]));
        row.add_child(new St.Label({text: '›', x_expand: true, x_align: Clutter.ActorAlign.END}));
      } else {
        this.addChoice(entry);
      }
    }
  }

  /** @param {string} label @param {() => void} follow */
  addLink(label, follow) {
    const row = new PopupMenu.PopupMenuItem(label);
    row.activate = follow; // in place of the signal, which closes the menu
    this.rows.addMenuItem(row);
    return row;
  }

  /** @param {Entry} entry */
  addChoice(entry) {
    const row = new PopupMenu.PopupMenuItem(entry.label);
    if (entry.icon) {
      row.insert_child_below(new St.Icon({gicon: iconOf(GLib.base64_decode(entry.icon)), style_class: 'popup-menu-icon'}), row.label);
    }
    if (entry.checked) row.setOrnament(PopupMenu.Ornament.CHECK);
    row.setSensitive(!entry.disabled);
    row.connect('activate', () => this.ask('Click', new GLib.Variant('(i)', [entry.id])));
    this.rows.addMenuItem(row);
  }

  destroy() {
    this.cancel.cancel();
    this.rows.destroy();
    this.button.destroy();
    this.list.destroy();
  }
}

/** @param {Clutter.Actor} content */
function scrolling(content) {
  const view = new St.ScrollView({hscrollbar_policy: St.PolicyType.NEVER, overlay_scrollbars: true});
  if (view.add_actor) view.add_actor(content); // before GNOME 46
  else view.set_child(content);
  return view;
}

/** Sends a signal to one caller alone. @param {string} caller @param {string} name @param {GLib.Variant | null} values */
function tell(caller, name, values = null) {
  Gio.DBus.session.emit_signal(caller, PATH, NAME, name, values);
}

/** @param {string} caller @param {() => void} gone */
function whenGone(caller, gone) {
  return Gio.bus_watch_name_on_connection(Gio.DBus.session, caller, Gio.BusNameWatcherFlags.NONE, null, gone);
}

/**
 * Binds a key until its caller leaves the bus.
 * @param {string} caller @param {string} accelerator
 * @returns {(() => void) | null} what unbinds it sooner, or null if the key is taken
 */
function bindKey(caller, accelerator) {
  const action = global.display.grab_accelerator(accelerator, Meta.KeyBindingFlags.IGNORE_AUTOREPEAT);
  if (action === Meta.KeyBindingAction.NONE) return null;
  const name = Meta.external_binding_name_for_action(action);
  Main.wm.allowKeybinding(name, Shell.ActionMode.NORMAL);
  const handler = global.display.connect('accelerator-activated', (_, pressed) => {
    if (pressed === action) tell(caller, 'Hotkey');
  });
  return untilGone(caller, () => {
    global.display.disconnect(handler);
    Main.wm.allowKeybinding(name, Shell.ActionMode.NONE);
    global.display.ungrab_accelerator(action);
  });
}

/**
 * Calls end once: when the caller leaves the bus, or when the result is called.
 * @param {string} caller @param {() => void} end
 */
function untilGone(caller, end) {
  let watch = whenGone(caller, finish);
  function finish() {
    if (!watch) return;
    Gio.bus_unwatch_name(watch);
    watch = 0;
    end();
  }
  return finish;
}

/** The keysyms of Space, Tab, Enter, Esc, the arrows and the page keys. No other key leaves the shell. */
const LIST_KEYS = [
  0x20, 0xfe20, 0xff09, 0xff0d, 0xff8d, 0xff1b,
  0xff51, 0xff52, 0xff53, 0xff54, 0xff55, 0xff56, 0xff96, 0xff97, 0xff98, 0xff99, 0xff9a, 0xff9b,
];

/**
 * Gives the focus to an unseen actor, and passes its keys on. A modal grab would take the pointer too.
 * @param {string} caller
 * @returns {() => void} what gives the focus back
 */
function lendKeyboard(caller) {
  const previous = global.display.focus_window;
  const actor = new St.Widget({reactive: true, can_focus: true});
  Main.uiGroup.add_child(actor);
  /** @param {boolean} down @returns {(actor: unknown, event: Clutter.Event) => boolean} */
  const pass = (down) => (_, event) => {
    const [keysym, repeat] = [event.get_key_symbol(), (event.get_flags() & Clutter.EventFlags.FLAG_REPEATED) !== 0];
    if (LIST_KEYS.includes(keysym)) tell(caller, 'Key', new GLib.Variant('(ubb)', [keysym, down, repeat]));
    return true;
  };
  actor.connect('key-press-event', pass(true));
  actor.connect('key-release-event', pass(false));
  actor.grab_key_focus();
  const lost = actor.connect('key-focus-out', () => tell(caller, 'KeyboardLost'));
  return untilGone(caller, () => {
    actor.disconnect(lost);
    if (actor.has_key_focus() && previous && windows().includes(previous)) previous.focus(global.display.get_current_time_roundtrip());
    actor.destroy();
    tell(caller, 'KeyboardLost');
  });
}

export default class Extension {
  constructor() {
    /** @type {Map<string, {light: Light, watch: number}>} */
    this.trays = new Map();
    /** @type {(() => void)[]} */
    this.undo = [];
    this.unfollow = () => {};
    /** @type {Map<string, () => void>} what unbinds each accelerator */
    this.hotkeys = new Map();
    this.giveBack = () => {};
  }

  enable() {
    const exported = Gio.DBusExportedObject.wrapJSObject(INTERFACE, this);
    exported.export(Gio.DBus.session, PATH);
    const name = Gio.bus_own_name_on_connection(Gio.DBus.session, NAME, Gio.BusNameOwnerFlags.NONE, null, null);
    const handlers = [
      global.display.connect('notify::focus-window', () => this.follow(exported)),
      global.display.connect('window-created', (_, w) => { opened.set(w, Date.now()); }),
    ];
    this.follow(exported);
    this.undo = [
      () => handlers.forEach((handler) => global.display.disconnect(handler)),
      () => Gio.bus_unown_name(name),
      () => exported.unexport(),
    ];
  }

  disable() {
    this.giveBack();
    this.hotkeys.forEach((unbind) => unbind());
    this.hotkeys.clear();
    this.undo.splice(0).forEach((step) => step());
    this.unfollow();
    [...this.trays.keys()].forEach((tray) => this.forget(tray));
  }

  /** @param {Gio.DBusExportedObject} exported */
  follow(exported) {
    const nothing = new GLib.Variant('()', []);
    const w = global.display.focus_window;
    this.unfollow();
    const handler = w?.connect('notify::title', () => exported.emit_signal('Retitled', nothing));
    this.unfollow = () => {
      if (handler) w?.disconnect(handler);
      this.unfollow = () => {};
    };
    exported.emit_signal('FocusMoved', nothing);
  }

  /** @param {string} tray */
  forget(tray) {
    const known = this.trays.get(tray);
    this.trays.delete(tray);
    if (known) Gio.bus_unwatch_name(known.watch);
    known?.light.destroy();
  }

  /** @param {[Uint8Array, string, string]} face @param {Gio.DBusMethodInvocation} call */
  ShowAsync(face, call) {
    const tray = call.get_sender() ?? '';
    if (!this.trays.has(tray)) {
      const watch = whenGone(tray, () => this.forget(tray));
      this.trays.set(tray, {light: new Light(tray), watch});
    }
    this.trays.get(tray)?.light.show(...face);
    call.return_value(null);
  }

  /** @param {[string]} values @param {Gio.DBusMethodInvocation} call */
  BindKeyAsync([accelerator], call) {
    this.hotkeys.get(accelerator)?.(); // a tray that has just restarted may be quicker than the news of its end
    const unbind = bindKey(call.get_sender() ?? '', accelerator);
    if (unbind) this.hotkeys.set(accelerator, unbind);
    call.return_value(new GLib.Variant('(b)', [unbind !== null]));
  }

  /** @param {[]} _ @param {Gio.DBusMethodInvocation} call */
  TakeKeyboardAsync(_, call) {
    this.giveBack();
    const free = Main.modalCount === 0; // no password prompt, menu or overview has it
    if (free) this.giveBack = lendKeyboard(call.get_sender() ?? '');
    call.return_value(new GLib.Variant('(b)', [free]));
  }

  ReleaseKeyboard() {
    this.giveBack();
  }

  List() {
    return JSON.stringify(windows().map((w) => ({
      id: w.get_id(), pid: w.get_pid(), title: w.get_title() ?? '', focus: w.has_focus(), fullscreen: w.is_fullscreen(),
      opened: opened.get(w),
    })));
  }

  /** @param {number} id */
  Activate(id) {
    const wanted = windows().find((w) => w.get_id() === id);
    if (wanted) Main.activateWindow(wanted, global.display.get_current_time_roundtrip());
  }

  /** The middle of the monitor with the focus, or else the pointer, in parts of the whole desktop. */
  Attention() {
    const index = global.display.focus_window?.get_monitor() ?? -1;
    const monitor = global.display.get_monitor_geometry(index < 0 ? global.display.get_current_monitor() : index);
    return [(monitor.x + monitor.width / 2) / global.stage.width, (monitor.y + monitor.height / 2) / global.stage.height];
  }
}
