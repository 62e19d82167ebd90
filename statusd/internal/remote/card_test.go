package remote

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"agentlight/internal/status"
	"agentlight/statusd/internal/cards"
)

func sentCard(t *testing.T, members string) status.Card {
	t.Helper()
	var sent status.Card
	const usual = `{"form":"command","source":"hook","route":"hook","whole":true,"answers":["allow","deny"],"lines":[{"kind":"code","spans":[{"text":"make"}]}]`
	if err := json.Unmarshal([]byte(usual+members+"}"), &sent); err != nil {
		t.Fatal(err)
	}
	return cleanCard("box", sent)
}

func TestAHostsCardIsMarkedWithOurNameAndMadeOfItsLinesAlone(t *testing.T) {
	card := sentCard(t, `,"text":"ls","dialog":"ls","session":"other","title":"a\u001b[2Jb","no_route":"run this\n\u001b",
		"lines":[{"kind":"code","depth":2000000000,"marker":"\u001b","spans":[{"text":"rm\u202e\n\u001b"}]}],"facts":[{"kind":"folder","value":"a\nOn gpu"}]`)
	want := "On box\nRuns in a‹U+000A›On gpu\n" + strings.Repeat("  ", maxDepth) + "rm‹U+202E›‹U+000A›‹U+001B›"
	if all, _ := json.Marshal(card); card.Text != want || card.Session+card.Dialog != "" || strings.Contains(string(all), `\u001b`) || !strings.HasPrefix(card.NoRoute, "box says: ") {
		t.Errorf("got %s", all)
	}
}

func TestAllowIsOfferedOnlyForAHostsCardThatIsShownInFull(t *testing.T) {
	if card := sentCard(t, `,"answers":["allow","allow","allow-session","always","7","deny"]`); !slices.Equal(card.Answers, []string{"allow", "deny"}) {
		t.Errorf("a plain card takes %q", card.Answers)
	}
	for _, members := range []string{
		`,"whole":false`, `,"source":"screen"`, `,"source":""`, `,"form":"new"`, `,"lines":[{"kind":"new"}]`, `,"facts":[{"kind":"host","value":"gpu"}]`,
		`,"grants":[{"kind":"new"}]`, `,"facts":[` + strings.Repeat(`{"kind":"sandbox"},`, maxFacts) + `{"kind":"outside"}]`,
	} {
		if card := sentCard(t, members); card.Whole || !slices.Equal(card.Answers, []string{"deny"}) || strings.Contains(card.Text, "gpu") {
			t.Errorf("%.40s: %+v", members, card)
		}
	}
}

// The list draws a question from its options, and the panel from its lines.
func TestAQuestionIsAnsweredOnlyIfItsOptionsAreThoseOfItsLines(t *testing.T) {
	const question = `,"form":"question","takes_choices":true,"answers":["allow","1","2"],"questions":[{"question":"Which?","options":["keep","drop"]}],
		"options":["keep","drop"],"lines":[{"kind":"heading","spans":[{"text":"Which?"}]},
		{"depth":1,"marker":"1.","spans":[{"text":"keep"},{"text":": all of it"}]},{"depth":1,"marker":"2.","spans":[{"text":"drop"}]}]`
	if card := sentCard(t, question); !card.TakesChoices || !slices.Equal(card.Answers, []string{"1", "2"}) {
		t.Errorf("a plain question gives %+v", card)
	}
	for _, members := range []string{
		`,"options":["drop","keep"]`, `,"options":["drop","keep"],"questions":[{"options":["drop","keep"]}]`,
		`,"options":[],"questions":[{"options":["keep"]}]`, `,"questions":[]`, `,"form":"command"`,
	} {
		if card := sentCard(t, question+members); card.Whole || card.TakesChoices || len(card.Answers) > 0 {
			t.Errorf("%s: %+v", members, card)
		}
	}
}

func TestTheQuestionsThatOurOwnProgramSendsStayWhole(t *testing.T) {
	for _, input := range []string{
		`{"questions":[{"question":"Which?","options":[{"label":"a\nb\u202e","description":"x\n2. y"},{"label":""}]}],"other":[1,2]}`,
		`{"questions":[{"question":"One?","options":["a","b"],"multiSelect":true},{"question":"Two?"},{"question":"Three?","options":["c"]}]}`,
		`{"message":"Fill in","requestedSchema":{"properties":{"a":{"enum":["x","y"]},"b":{"type":"string"}}}}`,
	} {
		if card := cleanCard("box", cards.Build(cards.Asked{Kind: status.Question, Input: input, Whole: true}).Card); !card.Whole || card.Form != status.FormQuestion {
			t.Errorf("%s: %+v", input, card)
		}
	}
}

func TestTheGrantsThatOurOwnProgramSendsAreUnderstood(t *testing.T) {
	sent := cards.Build(cards.Asked{Input: `{"a":1}`, Whole: true, Offers: `[{"type":"setMode","mode":"acceptEdits"},"git *"]`}).Card
	if card := cleanCard("box", sent); !card.Whole || len(card.Grants) != 3 {
		t.Errorf("%v arrive as %+v", sent.Grants, card)
	}
}
