package panel

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"agentlight/internal/status"
	"agentlight/internal/text"
)

// answerInWords opens the box for a reason to deny, or for the answers to a card's questions. The answer
// is to the card that was on the screen then, and so is refused if another has come while the user typed.
func (m *model) answerInWords(s status.Session) tea.Cmd {
	switch card := m.card(); {
	case card.TakesMessage:
		m.box = &box{title: "Deny the request of " + s.Name + ", and tell it why", verb: "deny", multiline: true, submit: func(why string) (job, error) {
			if strings.TrimSpace(why) == "" {
				return job{}, errors.New("type a reason first, or press Esc")
			}
			return m.answerJob(s, card.Answer(status.Deny).WithText(why)), nil
		}}
	case !card.TakesChoices:
		m.fail(fmt.Errorf("%s takes no typed answer from here; press f to open it, or a to send it keys", s.Name))
	case !m.allInView():
		m.fail(errUnread(s))
	default:
		m.askQuestion(s, card, nil)
	}
	return nil
}

// askQuestion opens the box for the first question that has no choice yet. Nothing is sent before the last has one.
func (m *model) askQuestion(s status.Session, card status.Card, chosen []status.Choice) {
	q, last := card.Questions[len(chosen)], len(chosen)+1 == len(card.Questions)
	var ways []string
	if q.Multiple {
		ways = []string{"numbers such as 1,3"}
	} else if len(q.Options) > 0 {
		ways = []string{"a number"}
	}
	if q.FreeText {
		ways = append(ways, "your own words")
	}
	title := fmt.Sprintf("%d of %d: %s (%s)", len(chosen)+1, len(card.Questions), text.Clean(q.Question, 50), strings.Join(ways, ", or "))
	m.box = &box{title: title, verb: map[bool]string{true: "answer", false: "next"}[last], submit: func(typed string) (job, error) {
		choice, isNumbers := status.ParseOptions(typed)
		if !isNumbers || len(q.Options) == 0 {
			choice = status.Choice{Text: strings.TrimSpace(typed)}
		}
		if err := q.Takes(choice); err != nil {
			return job{}, fmt.Errorf("this question %w", err)
		}
		all := append(slices.Clip(chosen), choice)
		if last {
			return m.answerJob(s, card.Choose(all...)), nil
		}
		m.askQuestion(s, card, all)
		return job{}, nil
	}}
}
