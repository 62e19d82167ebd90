package keyboard

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"agentlight/internal/screenrules"
)

// ShowsPlan reports whether the dialog is about the plan with this Markdown: its screen has
// all of that plan, or its start or its end. Each agent draws Markdown in its own way, so only
// letters and digits are compared.
func ShowsPlan(d screenrules.Dialog, markdown string) bool {
	if !d.OfPlan || d.Plan.CutAbove && d.Plan.CutBelow {
		return false
	}
	steps, shown := stepsOf(markdown), piecesOf(d.Plan.Text)
	all, letters := lettersOf(markdown), 0
	for _, word := range shown {
		if word.marker {
			continue
		}
		// In a redrawn stretch, only this keeps other words of the same letters out. A single letter may be a formula's.
		if letters += len(word.letters); len(word.letters) > 1 && !strings.Contains(all, string(word.letters)) {
			return false
		}
	}
	if d.Plan.CutAbove { // compare from the end that is in view
		slices.Reverse(steps)
		slices.Reverse(shown)
		for _, word := range shown {
			slices.Reverse(word.letters)
		}
	}
	reached := steps.walk(shown)
	isPart := (d.Plan.CutAbove || d.Plan.CutBelow) && letters >= shortestPart
	return letters > 0 && (slices.Contains(reached, len(steps)) || isPart && len(reached) > 0)
}

// redrawn matches the Markdown whose letters an agent may drop, repeat or put in another order.
var redrawn = regexp.MustCompile(`(?m)` + strings.Join([]string{
	`^.*\|.*\n[ |:>-]*-[ |:-]*(?:\n.*\|.*)+`,   // a table, whose cells wrap side by side
	"```mermaid(?s:.*?)```",                    // a diagram
	"(?:```|~~~).*",                            // the language of a block of code
	`\[[^\]\n]*\](?:\([^)\n]*\)|\[[^\]\n]*\])`, // a link
	`https?://\S+`,                             // an address, which may be drawn as its own link
	linkDefinition.String(),
	`^[ \t>*+-]*\d+[.)] `,        // the number of a list's item
	`\[[xX]\]|&#?\w+;|<[^>\n]+>`, // a ticked box, an entity or a tag
	`\$\$[^$]+\$\$|\$[^$\n]+\$`,  // a formula
}, "|"))

var linkDefinition = regexp.MustCompile(`(?m)^ *\[[^\]\n]+\]: \S+$`)

// greek is what a formula's \alpha and its like are drawn as.
const greek = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"

// step is one letter of a plan, or else a redrawn stretch, which may show as any run of its letters.
type step struct {
	letter  rune
	redrawn string
}

type planSteps []step

func stepsOf(markdown string) (steps planSteps) {
	add := func(plain string) {
		for _, letter := range lettersOf(plain) {
			steps = append(steps, step{letter: letter})
		}
	}
	markdown, done := strings.ReplaceAll(markdown, "\r\n", "\n"), 0
	defined := alphabetOf(strings.Join(linkDefinition.FindAllString(markdown, -1), ""))
	for _, at := range redrawn.FindAllStringIndex(markdown, -1) {
		add(markdown[done:at[0]])
		done = at[1]
		stretch := markdown[at[0]:at[1]]
		if stretch[0] == '$' {
			stretch += greek
		} else if strings.Contains(stretch, "][") { // its address is defined elsewhere
			stretch += defined
		}
		if last := len(steps) - 1; last >= 0 && steps[last].redrawn != "" {
			steps[last].redrawn = alphabetOf(steps[last].redrawn + stretch)
		} else if letters := alphabetOf(stretch); letters != "" {
			steps = append(steps, step{redrawn: letters})
		}
	}
	add(markdown[done:])
	return steps
}

// walk returns how many steps the screen's words can account for, in each way of reading them.
func (s planSteps) walk(shown []piece) []int {
	reached := s.pastRedrawn([]int{0})
	for _, word := range shown {
		before := reached
		for _, letter := range word.letters {
			var next []int
			for _, at := range reached {
				if at < len(s) && s[at].letter == letter {
					next = append(next, at+1)
				} else if at < len(s) && strings.ContainsRune(s[at].redrawn, letter) {
					next = append(next, at)
				}
			}
			reached = s.pastRedrawn(next)
		}
		if word.marker {
			reached = s.pastRedrawn(append(reached, before...))
		}
	}
	return reached
}

// pastRedrawn adds the places after each redrawn stretch, since that may be over.
func (s planSteps) pastRedrawn(places []int) (all []int) {
	slices.Sort(places)
	for _, at := range places {
		if len(all) > 0 && at <= all[len(all)-1] {
			continue
		}
		for all = append(all, at); at < len(s) && s[at].redrawn != ""; at++ {
			all = append(all, at+1)
		}
	}
	return all
}

// piece is a word on the screen. A marker, such as "2." or "b.", may be the agent's own numbering.
type piece struct {
	letters []rune
	marker  bool
}

var listMarker = regexp.MustCompile(`^[ \pP\pS]*(?:\d+|[a-z]|[ivxl]+)[.)](?: |$)`)

func piecesOf(screen string) (pieces []piece) {
	for row := range strings.SplitSeq(screen, "\n") {
		for i, word := range strings.FieldsFunc(row, isNoLetter) {
			pieces = append(pieces, piece{[]rune(word), i == 0 && listMarker.MatchString(row)})
		}
	}
	return pieces
}

func isNoLetter(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

func lettersOf(s string) string { return strings.Join(strings.FieldsFunc(s, isNoLetter), "") }

// alphabetOf has each letter once.
func alphabetOf(s string) string {
	return string(slices.Compact(slices.Sorted(slices.Values([]rune(lettersOf(s))))))
}
