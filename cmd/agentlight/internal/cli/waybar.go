package cli

import (
	"html"

	"github.com/spf13/cobra"
)

// printWaybar writes one line for a custom module of waybar, which reads text
// and tooltip as markup. An empty text hides the module.
func printWaybar(cmd *cobra.Command, text, tooltip, class string) error {
	return printJSON(cmd, struct {
		Text    string `json:"text"`
		Tooltip string `json:"tooltip,omitempty"`
		Class   string `json:"class,omitempty"`
		Alt     string `json:"alt,omitempty"`
	}{html.EscapeString(text), html.EscapeString(tooltip), class, class})
}
