package status

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// The answers. None of them writes a lasting rule.
const (
	Allow        = "allow"         // once; a plan too
	AllowSession = "allow-session" // the agent's own "for this session"; for a plan, accept its edits
	Deny         = "deny"          // a plan goes back
	Choose       = "choose"        // see Action.Choices
)

// ErrUnconfirmed means that an answer or a prompt has left, and may or may not have had its effect.
var ErrUnconfirmed = errors.New("it was sent, but the agent was not seen to take it")

// Unconfirmed makes an error count as ErrUnconfirmed, and keeps its words.
func Unconfirmed(err error) error { return unconfirmed{err} }

type unconfirmed struct{ error }

func (u unconfirmed) Unwrap() []error { return []error{u.error, ErrUnconfirmed} }

// MaxAnswerText is the most bytes of a reason, or of all the free text in one answer.
const MaxAnswerText = 16 << 10

// Choice answers one question, with options numbered from 1, with the user's own words, or with both where it takes several.
type Choice struct {
	Options []int  `json:"options,omitempty"`
	Text    string `json:"text,omitempty"`
}

// ParseOptions reads options' numbers as a person types them: "2", or "1,3".
func ParseOptions(typed string) (choice Choice, ok bool) {
	for word := range strings.SplitSeq(typed, ",") {
		number, err := strconv.ParseUint(strings.TrimSpace(word), 10, 16)
		if err != nil || number == 0 {
			return Choice{}, false
		}
		choice.Options = append(choice.Options, int(number))
	}
	return choice, true
}

// GrantsInWords says in English what AllowSession would grant.
func (c Card) GrantsInWords() string {
	words := make([]string, len(c.Grants))
	for i, grant := range c.Grants {
		words[i] = grant.String()
	}
	return strings.Join(words, ", and ")
}

// Answer returns the action that gives one of the Answers to this very card.
func (c Card) Answer(answer string) Action {
	if number, err := strconv.Atoi(answer); err == nil {
		return c.Choose(Choice{Options: []int{number}})
	}
	return Action{Verb: DoAnswer, Session: c.Session, Episode: c.Episode, Digest: c.Digest, Answer: answer}
}

// Choose returns the action that answers this very card's questions, in order.
func (c Card) Choose(choices ...Choice) Action {
	a := c.Answer(Choose)
	a.Choices = choices
	return a
}

// Word is the action's answer as a card's Answers would list it. One option of one question is its number.
func (a Action) Word() string {
	if a.Answer == Choose && len(a.Choices) == 1 && len(a.Choices[0].Options) == 1 && a.Choices[0].Text == "" {
		return strconv.Itoa(a.Choices[0].Options[0])
	}
	return a.Answer
}

// Takes says why the card does not take an answer, or is nil. Agents close a question on an incomplete answer, so none may go out.
func (c Card) Takes(a Action) error {
	words := a.Text
	for _, choice := range a.Choices {
		words += choice.Text
	}
	switch {
	case len(words) > MaxAnswerText || !utf8.ValidString(words):
		return fmt.Errorf("an answer's text is UTF-8 of at most %d KiB", MaxAnswerText>>10)
	case a.Text != "" && a.Answer != Deny:
		return errors.New("only deny takes a message")
	case a.Answer == Choose && c.TakesChoices:
		return c.takesChoices(a.Choices)
	case c.TakesChoices:
		return errors.New("this request is a question; answer it with an option's number, or with text:WORDS")
	case !slices.Contains(c.Answers, a.Word()):
		return fmt.Errorf("this request takes only %s from here", strings.Join(c.Answers, ", "))
	case a.Text != "" && !c.TakesMessage:
		return errors.New("no message can go with a no from here; deny it without one, and then give it a prompt")
	}
	return nil
}

func (c Card) takesChoices(choices []Choice) error {
	if len(choices) != len(c.Questions) {
		return fmt.Errorf("give one answer for each question: it has %d, and got %d", len(c.Questions), len(choices))
	}
	for i, q := range c.Questions {
		if err := q.Takes(choices[i]); err != nil {
			return fmt.Errorf("question %d %w", i+1, err)
		}
	}
	return nil
}

// Takes says why a choice does not answer the question, or is nil.
func (q CardQuestion) Takes(choice Choice) error {
	picked := slices.Sorted(slices.Values(choice.Options))
	count := len(picked)
	if choice.Text != "" {
		count++
	}
	switch {
	case count == 0 || choice.Text != "" && strings.TrimSpace(choice.Text) == "":
		return errors.New("has no answer")
	case count > 1 && !q.Multiple:
		return errors.New("takes only one answer")
	case choice.Text != "" && !q.FreeText:
		return errors.New("takes no free text")
	case len(picked) > 0 && (picked[0] < 1 || picked[len(picked)-1] > len(q.Options)):
		return fmt.Errorf("has %d options", len(q.Options))
	case len(slices.Compact(picked)) < len(choice.Options):
		return errors.New("has the same option twice")
	}
	return nil
}
