package cli

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"agentlight/assets"
	"agentlight/hookinstaller"
	"agentlight/hookinstaller/setup"
	"agentlight/internal/desktop"
	"agentlight/internal/i18n"
	"agentlight/internal/text"
	"agentlight/statusd"
)

// questions words each offer. {} stands for its subject.
var questions = map[setup.Offer]string{
	setup.Programs: "Install the programs in {}, to outlast this checkout?",
	setup.Hooks:    "Install the hooks for {}?",
	setup.GNOME:    "Install the GNOME extension, which puts the light in the top bar?",
	setup.Login:    "Start the light when you log in?",
	setup.Answers:  "Answer your agents' requests from the light's list?",
	setup.Hotkey:   "Open that list with {}?",
	setup.Meter:    "Show how much of {}'s allowance is used?",
}

var errUnanswered = errors.New("setup got no answer to that question; nothing was changed")

func setupCommand(a *app) *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use: "setup", Short: "Install the hooks, start at login, and turn the light on", GroupID: groupFirst, Args: cobra.NoArgs,
		Long: "Offer whatever is not set up yet, start the tray apart from this terminal, and list the\n" +
			"steps that are left to you. Run it again at any time.\n\n" +
			"Enter means yes for the hooks, the start at login, GNOME's extension and, from a checkout,\n" +
			"the programs. It means no for answers, the hotkey and the usage meter.\n" +
			"`agentlight uninstall --purge` undoes it all, but keeps your settings.",
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !yes && !canAsk(cmd) {
				return errors.New(asStarted("setup asks questions, and there is no terminal to ask them in; nothing was changed\n" +
					"`agentlight setup --yes` takes the usual answers."))
			}
			err := a.setUp(cmd, yes)
			if !desktop.HasDisplay() && !errors.Is(err, errUnanswered) {
				say(cmd, "", asStarted("There is no desktop here, so no tray was started. `agentlight panel` shows the sessions, and `agentlight daemon` sends alerts."))
			}
			return err
		},
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "ask nothing, and take the answer that Enter would give")
	return cmd
}

// canAsk reports whether somebody is at a terminal that this process may read.
func canAsk(cmd *cobra.Command) bool {
	return isTerminal(cmd.InOrStdin()) && isTerminal(cmd.OutOrStdout()) && inForeground()
}

// guide is one run of setup.
type guide struct {
	*app
	cmd     *cobra.Command
	setup   setup.Setup
	answers *bufio.Scanner // nil with --yes

	asked, chosen []setup.Offer
	steps         []setup.Step
	failure       error // exit status 1 once a step has failed; the others still run
}

func (a *app) setUp(cmd *cobra.Command, yes bool) error {
	g := &guide{app: a, cmd: cmd, setup: setup.New(a.dirs)}
	if !yes {
		g.answers = bufio.NewScanner(cmd.InOrStdin())
	}
	// All questions come first. Nobody then waits between them, and Ctrl+C at one leaves nothing half done.
	for _, offer := range setup.Offers {
		if err := g.offer(offer); err != nil {
			return err
		}
	}
	if len(g.chosen) > 0 {
		cmd.Println("Setting up…")
	}
	for _, offer := range g.chosen {
		g.accept(offer)
	}
	if err := g.finish(); err != nil {
		return err
	}
	g.steps = slices.Concat(g.setup.Owed(cmd.Context()), g.steps)
	if desktop.HasDisplay() {
		g.turnLightOn()
	}
	g.printSteps()
	return g.failure
}

func (g *guide) offer(offer setup.Offer) error {
	subject, open := g.setup.Open(offer, g.chosen...)
	if offer == setup.Hooks {
		g.tellOfAgentsLeftOut(open)
	}
	if !open || g.answers == nil && !offer.Usual() {
		return nil
	}
	question := strings.Replace(questions[offer], "{}", subject, 1)
	if !offer.Usual() {
		question += " " + offer.Cost(i18n.For(assets.Words)) + "."
	}
	yes, err := g.ask(question, offer.Usual())
	if g.asked = append(g.asked, offer); yes {
		g.chosen = append(g.chosen, offer)
	}
	return err
}

func (g *guide) accept(offer setup.Offer) {
	// A tray of an earlier build gives way to the new one. Windows could not replace its program otherwise.
	if offer == setup.Programs && desktop.HasDisplay() {
		_, err := statusd.Quit(g.cmd.Context(), g.dirs)
		g.check(err)
	}
	notes, err := g.setup.Accept(g.cmd.Context(), offer)
	g.check(err)
	for _, note := range notes {
		if step := (setup.Step{What: note}); !slices.Contains(g.steps, step) {
			g.steps = append(g.steps, step)
		}
	}
}

// finish keeps the tray from offering again what was asked here.
func (g *guide) finish() error {
	if err := g.setup.Finish(); err != nil {
		return err
	}
	if slices.Contains(g.asked, setup.Hooks) {
		askOnce(g.dirs, askedHooks)
	}
	if slices.Contains(g.asked, setup.GNOME) {
		askOnce(g.dirs, askedGNOME)
	}
	return nil
}

func (g *guide) check(err error) {
	if err != nil {
		g.failure = warned(g.cmd, err)
	}
}

func (g *guide) tellOfAgentsLeftOut(othersFound bool) {
	installer := hookinstaller.New(g.dirs)
	if _, removed := installer.Unhooked(); len(removed) > 0 {
		say(g.cmd, "", asStarted("Left out, since you removed the hooks: "+setup.Titles(removed)+". `agentlight install "+removed[0].Name+"` puts them back."))
	} else if !othersFound && !installer.AnyInstalled() {
		say(g.cmd, "", asStarted("No agent with hooks was found. Run `agentlight setup` again once you have one."))
	}
}

// ask repeats the question until it gets a yes or a no. Enter gives the usual answer.
func (g *guide) ask(question string, usually bool) (yes bool, _ error) {
	if g.answers == nil {
		say(g.cmd, "", question+" yes")
		return true, nil
	}
	for {
		g.cmd.Print(wrapped(g.cmd, "", question+either(usually, " [Y/n]", " [y/N]")) + " ")
		if !g.answers.Scan() {
			g.cmd.Println()
			return false, errUnanswered
		}
		switch strings.ToLower(strings.TrimSpace(g.answers.Text())) {
		case "":
			return usually, nil
		case "y", "yes":
			return true, nil
		case "n", "no":
			return false, nil
		}
	}
}

func (g *guide) turnLightOn() {
	ctx, outcome := g.cmd.Context(), "agentlight is running already."
	if !placeIsTaken(ctx, g.dirs) {
		program, err := g.setup.TrayProgram()
		if err == nil {
			err = startTrayApart(ctx, g.dirs, program)
		}
		if g.check(err); err != nil {
			return
		}
		outcome = either(desktop.Probe().Tray == nil, "The light is on.", "agentlight is running.") + " You can close this terminal."
	}
	say(g.cmd, "", outcome)
	say(g.cmd, "", asStarted("`agentlight panel` shows your agents in a terminal, and answers them."))
	if !slices.Contains(g.chosen, setup.Hotkey) {
		return
	}
	if step, owed := g.setup.HotkeyStep(); owed {
		g.steps = append(g.steps, step)
	} else if err := g.hotkeyFailure(g.cmd); err != nil && !slices.Contains(g.chosen, setup.GNOME) { // there it comes with the next login
		g.steps = append(g.steps, setup.Step{What: err.Error() + "."})
	}
}

func (g *guide) printSteps() {
	if len(g.steps) > 0 {
		g.cmd.Println("Still to do:")
	}
	for i, step := range g.steps {
		say(g.cmd, fmt.Sprintf("%d. ", i+1), asStarted(step.What))
		if step.Line != "" {
			g.cmd.Println("     " + text.Clean(step.Line, 2000)) // never wrapped, so that it can be copied
		}
	}
}

func say(cmd *cobra.Command, bullet, sentences string) { cmd.Println(wrapped(cmd, bullet, sentences)) }

// wrapped breaks text between words to fit the terminal, and indents it under its bullet.
func wrapped(cmd *cobra.Command, bullet, sentences string) string {
	sentences = text.Clean(sentences, 2000)
	if out, isFile := cmd.OutOrStdout().(*os.File); isFile {
		if width, _, err := term.GetSize(int(out.Fd())); err == nil {
			sentences = ansi.Wordwrap(sentences, width-len(bullet)-2, "") // with room for an answer
		}
	}
	return bullet + strings.ReplaceAll(sentences, "\n", "\n"+strings.Repeat(" ", len(bullet)))
}
