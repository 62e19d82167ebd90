package model

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestLatestPromptChoosesTheReply(t *testing.T) {
	for name, test := range map[string]struct {
		texts []string
		want  order
	}{
		"verb and argument":           {[]string{"RUN touch x"}, order{verb: "RUN", argument: "touch x"}},
		"in quotes":                   {[]string{`"SLOW 3"`}, order{verb: "SLOW", argument: "3"}},
		"after a preamble":            {[]string{"<now>noon</now>\n\nASK"}, order{verb: "ASK"}},
		"merged with a failed prompt": {[]string{"FAIL 429\nHOLD"}, order{verb: "HOLD"}},
		"context does not replace it": {[]string{"EDIT", "<reminder>Be brief.</reminder>"}, order{verb: "EDIT"}},
		"plain words replace it":      {[]string{"FAIL 500", "hello"}, order{}},
		"a longer word is no verb":    {[]string{"RUNNING late"}, order{}},
	} {
		var got order
		for _, text := range test.texts {
			got.hear(text)
		}
		if diff := cmp.Diff(test.want, got, cmp.AllowUnexported(order{})); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}
