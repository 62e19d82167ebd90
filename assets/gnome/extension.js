// agentlight in GNOME Shell. It draws what a tray sends it, lists and raises windows,
// and reports the focus. It decides nothing and starts no process.
//
// For GNOME before 45 the installer rewrites the imports and the export, so keep their form.
import Clutter from 'gi://Clutter';
import Gio from 'gi://Gio';
import GLib from 'gi://GLib';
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
const INTERFACE = `<node><interface name="${NAME}">
  <method name="Show">
    <arg type="ay" name="png"/><arg type="s" name="spoken"/><arg type="s" name="lines"/>
  </method>
  <method name="List"><arg type="s" name="json" direction="out"/></method>
  <method name="Activate"><arg type="u" name="id"/></method>
  <method name="Attention">
    <arg type="d" name="x" direction="out"/><arg type="d" name="y" direction="out"/>
  </method>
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

export default class Extension {
  constructor() {
    /** @type {Map<string, {light: Light, watch: number}>} */
    this.trays = new Map();
    /** @type {(() => void)[]} */
    this.undo = [];
    this.unfollow = () => {};
  }

  enable() {
    const exported = Gio.DBusExportedObject.wrapJSObject(INTERFACE, this);
    exported.export(Gio.DBus.session, '/org/agentlight/Shell');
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
      const watch = Gio.bus_watch_name_on_connection(Gio.DBus.session, tray, Gio.BusNameWatcherFlags.NONE, null, () => this.forget(tray));
      this.trays.set(tray, {light: new Light(tray), watch});
    }
    this.trays.get(tray)?.light.show(...face);
    call.return_value(null);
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
