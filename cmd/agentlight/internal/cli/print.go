package cli

import (
	"encoding/json"
	"fmt"
	"html"
	"io"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"
	"golang.org/x/term"
)

// printJSON writes one document on one line.
func printJSON(cmd *cobra.Command, document any) error {
	var line strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(document); err != nil {
		return err
	}
	_, err := io.WriteString(cmd.OutOrStdout(), escapeControls(line.String()))
	return err
}

// escapeControls escapes what JSON may hold raw and a terminal would obey: DEL,
// the C1 controls, and those that change the direction of text.
func escapeControls(document string) string {
	escaped := make([]byte, 0, len(document))
	for _, r := range document {
		if r >= 0x7f && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			escaped = fmt.Appendf(escaped, `\u%04x`, r)
		} else {
			escaped = utf8.AppendRune(escaped, r)
		}
	}
	return string(escaped)
}

// isTerminal reports whether a command's input or output is a terminal.
func isTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// colourful reports whether the command's output may carry colour.
func colourful(cmd *cobra.Command) bool {
	return isTerminal(cmd.OutOrStdout()) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

// printTable aligns rows by their width on screen, which text/tabwriter gets
// wrong for CJK and for colours.
func printTable(w io.Writer, rows [][]string) error {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], ansi.StringWidth(cell))
		}
	}
	var out strings.Builder
	for _, row := range rows {
		line := ""
		for i, cell := range row {
			line += cell + strings.Repeat(" ", widths[i]-ansi.StringWidth(cell)+2)
		}
		out.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	_, err := io.WriteString(w, out.String())
	return err
}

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
