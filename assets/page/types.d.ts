// The documents of internal/status, as far as the page reads them.

type Light = 'waiting' | 'working' | 'stopped' | 'off'

interface News { version: number; light: Light; counts: {waiting: number}; card_changes?: number; page: Page }

interface Page {
  stamp: number
  roll_up: string
  spoken: string
  warnings?: string[]
  in_doubt?: boolean
  rows?: Row[]
  more?: number
  may_answer?: boolean
  colours: Record<string, string>
}

interface Row {
  id: string
  episode: string
  state: string
  pid: number
  light: Light
  unsure: boolean
  glyph: string
  label: string
  context: string
  doing: string
}

interface Fact { kind: string; value?: string }
interface Span { text: string; bold?: boolean; italic?: boolean; code?: boolean }
interface CardLine { kind?: string; depth?: number; marker?: string; change?: string; spans?: Span[] }
interface Question { question: string; options: string[] | null; descriptions?: string[]; multiple: boolean; free_text: boolean }
interface Choice { options: number[]; text: string }

interface Card {
  session: string
  episode?: string
  row_episode?: string
  tool?: string
  title?: string
  line?: string
  form?: string
  facts?: Fact[]
  lines?: CardLine[]
  questions?: Question[]
  whole: boolean
  others?: number
  route?: string
  answers?: string[]
  no_route?: string
  lack?: string
  grants?: Fact[]
  takes_choices?: boolean
  takes_message?: boolean
  digest?: string
}

interface Action {
  verb: 'answer' | 'prompt' | 'mark' | 'dismiss'
  session: string
  episode?: string
  state?: string
  pid?: number
  digest?: string
  answer?: string
  choices?: Choice[]
  text?: string
}

interface Invitation { link: string; code: string; qr: boolean[][]; seconds: number; local: boolean }
