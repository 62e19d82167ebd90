package panel

import (
	"context"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"agentlight/internal/config"
	"agentlight/internal/status"
	"agentlight/statusd"
)

// Tabs names the tabs, in order.
var Tabs = []string{"agents", "inbox", "usage"}

const (
	agentsTab = iota
	inboxTab
	usageTab
)

const (
	noticeFor = 5 * time.Second
	// The clock ticks only as fast as something on the screen can change.
	fastTick, slowTick = time.Second, 20 * time.Second
	// typingTick is how often the pane is read while keys go to it.
	typingTick = 200 * time.Millisecond
)

type model struct {
	ctx           context.Context
	store         store
	now           func() time.Time
	after         func(time.Duration, func(time.Time) tea.Msg) tea.Cmd
	popup         bool
	theme         theme
	news          newsMsg // the last, without its sessions
	width, height int

	tab     int
	agents  agents
	reading reading
	drawn   drawnCard
	sight   sight
	// answeredAt is when an answer's key was last pressed.
	answeredAt time.Time
	inbox      inbox
	usage      usage
	box        *box  // the open text box, if any
	page       *page // a request, explain or help, over the tab
	notice     notice
	jobs       []job // the first one is running
	ticker     int   // numbers the one tick that counts
	fast       bool
	clicked    click
	fatal      error
}

// notice is the status line.
type notice struct {
	text   string
	failed bool
	until  time.Time
}

type (
	newsMsg struct {
		status.News
		settings config.Settings
	}
	tickMsg int
	// redrawMsg comes when a card has been steady for long enough to offer its yes.
	redrawMsg struct{}
	fatalMsg  struct{ err error }
	// doneMsg is the outcome of work that nothing else waits for.
	doneMsg struct{ err error }
)

func newModel(ctx context.Context, s store, options Options) *model {
	return &model{
		ctx: ctx, store: s, now: time.Now, after: tea.Tick, popup: options.Popup, tab: options.Tab,
		width: 80, height: 24, theme: theme{hues: config.Defaults().Light},
	}
}

func (m *model) Init() tea.Cmd {
	return tea.Batch(tea.RequestBackgroundColor, m.show(m.tab), m.tick())
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	cmd := tea.Batch(m.handle(msg), m.followReading())
	if !m.fast && m.lively() {
		cmd = tea.Batch(cmd, m.tick())
	}
	return m, tea.Batch(cmd, m.look(), m.read())
}

func (m *model) handle(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.BackgroundColorMsg:
		m.theme.background(msg)
	case tea.ColorProfileMsg:
		m.theme.few = msg.Profile < colorprofile.ANSI256
	case tea.KeyPressMsg:
		return m.press(msg)
	case tea.PasteMsg:
		if m.box != nil { // pasted text is never taken for commands
			m.insert(msg.Content)
		}
	case tea.MouseMsg:
		return m.mouse(msg)
	case newsMsg:
		m.theme.hues = msg.settings.Light
		if msg.settings != m.news.settings || msg.CardChanges != m.news.CardChanges {
			m.readAgain()
		}
		m.agents.update(msg.Snapshot, m.now())
		m.news, m.news.Sessions = msg, nil
	case statusd.Inbox:
		m.inbox.update(msg)
		return m.loadLedger()
	case statusd.Ledger:
		m.inbox.ledger = msg
	case statusd.Usage:
		m.usage.Usage = msg
	case previewsMsg:
		m.agents.saw(msg)
	case cardMsg:
		m.takeCard(msg)
	case historyMsg:
		if m.page != nil && m.page.session == msg.session {
			m.page.history = msg.decisions
		}
	case jobMsg:
		return m.finish(msg)
	case doneMsg:
		m.fail(msg.err)
	case fatalMsg:
		m.fatal = msg.err
		return tea.Quit
	case tickMsg:
		if int(msg) == m.ticker {
			return tea.Batch(m.tick(), m.refresh())
		}
	}
	return nil
}

// lively reports whether anything shown changes from one second to the next.
func (m *model) lively() bool {
	now := m.now()
	young := func(t time.Time) bool { return now.Sub(t) < time.Minute }
	switch {
	case m.notice.until.After(now), m.agents.answering:
		return true
	case m.tab == inboxTab:
		return m.inbox.ledger.WaitingNow > 0 || len(m.inbox.Events) > 0 && young(m.inbox.Events[0].Time)
	case m.tab == usageTab:
		return m.usage.any(young)
	}
	for _, s := range m.agents.Sessions {
		if s.Light == status.Waiting || s.Light == status.Working || young(s.Since) {
			return true
		}
	}
	return false
}

func (m *model) tick() tea.Cmd {
	m.ticker++
	id, wait := tickMsg(m.ticker), slowTick
	m.fast = m.lively()
	if m.agents.answering {
		wait = typingTick
	} else if m.fast {
		wait = fastTick
	}
	return m.after(wait, func(time.Time) tea.Msg { return id })
}

// refresh reloads what changes with time alone.
func (m *model) refresh() tea.Cmd {
	switch {
	case m.tab == inboxTab:
		return m.loadLedger()
	case m.tab == usageTab && m.now().Sub(m.usage.readAt) >= slowTick:
		return m.loadUsage()
	}
	return nil
}

// show switches to a tab.
func (m *model) show(tab int) tea.Cmd {
	m.tab, m.page, m.agents.answering = (tab+len(Tabs))%len(Tabs), nil, false
	switch m.tab {
	case inboxTab:
		return m.loadLedger()
	case usageTab:
		return tea.Batch(m.loadUsage(), m.fetchUsage())
	}
	return nil
}

func (m *model) say(text string) { m.notice = notice{text: text, until: m.now().Add(noticeFor)} }

func (m *model) fail(err error) {
	if err != nil {
		m.notice = notice{text: strings.ReplaceAll(err.Error(), "\n", ". "), failed: true, until: m.now().Add(noticeFor)}
	}
}
