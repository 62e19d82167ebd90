// The part of KWin's scripting interface that internal/desktop/window/kwin.js uses.

interface KWinSignal<Arguments extends unknown[]> {
  connect(handler: (...args: Arguments) => void): void
  disconnect(handler: (...args: Arguments) => void): void
}

interface KWinWindow {
  readonly internalId: unknown
  readonly pid: number
  readonly caption: string
  readonly active: boolean
  readonly fullScreen: boolean
  readonly normalWindow: boolean
  readonly captionChanged: KWinSignal<[]>
  minimized: boolean
}

// Only one of each pair exists: "window" in Plasma 6, "client" in Plasma 5.
declare const workspace: {
  windowList?: () => KWinWindow[]
  clientList: () => KWinWindow[]
  activeWindow?: KWinWindow | null
  activeClient: KWinWindow | null
  windowActivated?: KWinSignal<[KWinWindow | null]>
  clientActivated: KWinSignal<[KWinWindow | null]>
}

declare function callDBus(service: string, path: string, iface: string, method: string, ...args: unknown[]): void

declare const job: {caller: string; name: string; activate: string; follow: boolean}
