// The part of GNOME Shell's interface that assets/gnome/extension.js uses.

interface Rectangle { x: number; y: number; width: number; height: number }

interface Emitter {
  connect(signal: string, handler: () => unknown): number
  disconnect(handler: number): void
}

interface MetaWindow extends Emitter {
  get_id(): number
  get_pid(): number
  get_monitor(): number
  get_title(): string | null
  focus(time: number): void
  has_focus(): boolean
  is_fullscreen(): boolean
  is_override_redirect(): boolean
  is_skip_taskbar(): boolean
}

declare const global: {
  stage: Rectangle
  display: Emitter & {
    connect(signal: 'window-created', handler: (display: unknown, window: MetaWindow) => void): number
    connect(signal: 'accelerator-activated', handler: (display: unknown, action: number) => void): number
    grab_accelerator(accelerator: string, flags: number): number
    ungrab_accelerator(action: number): boolean
    focus_window: MetaWindow | null
    list_all_windows(): MetaWindow[]
    get_current_monitor(): number
    get_current_time_roundtrip(): number
    get_monitor_geometry(index: number): Rectangle
  }
}

declare module 'gi://GLib' {
  namespace GLib {
    class Bytes { constructor(data: Uint8Array) }
    class Variant {
      constructor(signature: string, value: unknown[])
      get_child_value(index: number): Variant
      get_string(): [string, number]
    }
    function base64_decode(text: string): Uint8Array
  }
  export default GLib
}

declare module 'gi://Gio' {
  import GLib from 'gi://GLib'
  namespace Gio {
    class BytesIcon { static 'new'(bytes: GLib.Bytes): BytesIcon }
    class Cancellable { cancel(): void }
    interface Connection {
      call(name: string, path: string, iface: string, method: string, values: GLib.Variant | null, replyType: null,
        flags: DBusCallFlags, timeout: number, cancel: Cancellable, done: (source: unknown, result: object) => void): void
      emit_signal(to: string, path: string, iface: string, name: string, values: GLib.Variant | null): void
      call_finish(result: object): GLib.Variant
    }
    class DBusExportedObject {
      static wrapJSObject(xml: string, methods: object): DBusExportedObject
      export(connection: Connection, path: string): void
      unexport(): void
      emit_signal(name: string, values: GLib.Variant): void
    }
    interface DBusMethodInvocation { get_sender(): string | null; return_value(value: GLib.Variant | null): void }
    enum DBusCallFlags { NO_AUTO_START }
    enum BusNameOwnerFlags { NONE }
    enum BusNameWatcherFlags { NONE }
    const DBus: { session: Connection }
    function bus_own_name_on_connection(on: Connection, name: string, flags: BusNameOwnerFlags, acquired: null, lost: null): number
    function bus_watch_name_on_connection(on: Connection, name: string, flags: BusNameWatcherFlags, appeared: null, vanished: () => void): number
    function bus_unown_name(id: number): void
    function bus_unwatch_name(id: number): void
  }
  export default Gio
}

declare module 'gi://Meta' {
  namespace Meta {
    enum KeyBindingFlags { IGNORE_AUTOREPEAT }
    enum KeyBindingAction { NONE }
    function external_binding_name_for_action(action: number): string
  }
  export default Meta
}

declare module 'gi://Shell' {
  namespace Shell {
    enum ActionMode { NONE, NORMAL }
  }
  export default Shell
}

declare module 'gi://Clutter' {
  namespace Clutter {
    enum ActorAlign { END }
    enum EventFlags { FLAG_REPEATED }
    interface Event { get_key_symbol(): number; get_flags(): number }
    interface Actor extends Emitter, Rectangle {
      connect(signal: string, handler: (actor: unknown, event: Event) => unknown): number
    }
    class Actor {
      visible: boolean
      add_child(child: Actor): void
      remove_child(child: Actor): void
      insert_child_below(child: Actor, sibling: Actor): void
      set_child_above_sibling(child: Actor, sibling: null): void
      get_transformed_position(): [number, number]
      get_preferred_width(height: number): [number, number]
      set_position(x: number, y: number): void
      grab_key_focus(): void
      has_key_focus(): boolean
      destroy(): void
    }
  }
  export default Clutter
}

declare module 'gi://St' {
  import Clutter from 'gi://Clutter'
  import Gio from 'gi://Gio'
  namespace St {
    type Look = { style_class?: string; style?: string; visible?: boolean; x_expand?: boolean; x_align?: Clutter.ActorAlign }
    enum PolicyType { NEVER }
    class Widget extends Clutter.Actor { constructor(look: { reactive: boolean; can_focus: boolean }) }
    class Label extends Clutter.Actor { constructor(look: Look & { text?: string }); text: string }
    class Icon extends Clutter.Actor { constructor(look: Look & { gicon?: Gio.BytesIcon }); gicon: Gio.BytesIcon }
    class ScrollView extends Clutter.Actor {
      constructor(look: { hscrollbar_policy: PolicyType; overlay_scrollbars: boolean })
      add_actor?(child: Clutter.Actor): void // before GNOME 46
      set_child(child: Clutter.Actor): void
    }
  }
  export default St
}

declare module 'resource:///org/gnome/shell/ui/popupMenu.js' {
  import Clutter from 'gi://Clutter'
  export enum Ornament { CHECK }
  export class PopupSeparatorMenuItem extends Clutter.Actor {}
  export class PopupMenuItem extends Clutter.Actor {
    constructor(text: string)
    label: Clutter.Actor
    activate: () => void
    setOrnament(ornament: Ornament): void
    setSensitive(sensitive: boolean): void
  }
  export class PopupMenuSection {
    actor: Clutter.Actor
    box: Clutter.Actor
    addMenuItem(item: Clutter.Actor | PopupMenuSection): void
    removeAll(): void
    destroy(): void
  }
  export interface PopupMenu extends PopupMenuSection, Emitter { isOpen: boolean }
}

declare module 'resource:///org/gnome/shell/ui/panelMenu.js' {
  import Clutter from 'gi://Clutter'
  import {PopupMenu} from 'resource:///org/gnome/shell/ui/popupMenu.js'
  export class Button extends Clutter.Actor {
    constructor(menuAlignment: number, name: string)
    menu: PopupMenu
    hover: boolean
    accessible_name: string
  }
}

declare module 'resource:///org/gnome/shell/ui/main.js' {
  import Clutter from 'gi://Clutter'
  export const uiGroup: Clutter.Actor
  export const modalCount: number
  export const wm: { allowKeybinding(name: string, modes: number): void }
  export const panel: { addToStatusArea(role: string, button: Clutter.Actor): void }
  export const layoutManager: { primaryMonitor: Rectangle | null }
  export function activateWindow(window: MetaWindow, time: number): void
}
