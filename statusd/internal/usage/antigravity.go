package usage

import "strings"

func init() {
	providers = append(providers, Provider{Agent: "antigravity", Name: "Antigravity", scan: scanAntigravity})
}

// scanAntigravity shows what the CLI told its status line. A window is named like "gemini-weekly".
func scanAntigravity(r Reader) (meters []Meter, err error) {
	words := strings.NewReplacer("3p-", "other ", "weekly", "7d", "-", " ")
	for _, q := range r.Reported() {
		if q.Agent == "antigravity" {
			meters = append(meters, Meter{Kind: Quota, Label: label(words.Replace(q.Window)), UsedPercent: &q.UsedPercent, ResetsAt: q.ResetsAt, SampledAt: q.SampledAt})
		}
	}
	return meters, nil
}
