package hookinstaller

import (
	"errors"
	"fmt"

	"agentlight/hookinstaller/internal/hookconfig"
	"agentlight/internal/config"
	"agentlight/internal/files"
	"agentlight/internal/paths"
)

// Set changes a setting. If that is answers.enabled, it also rewrites the one
// entry that waits for answers, in each config that has it.
func (in *Installer) Set(key, value string) ([]Result, error) {
	if err := config.Set(in.dirs, key, value); err != nil || key != config.AnswersKey {
		return nil, err
	}
	var results []Result
	book, err := readReceipts(in.dirs)
	for _, t := range in.remembered(book) {
		site, _ := in.site(t) // doctor tells of a config that cannot be read
		if _, stale := in.answersStep(t, site.Entries); !stale {
			continue
		}
		result, failure := in.setAnswers(t)
		if failure == nil {
			results = append(results, result)
		}
		err = errors.Join(err, failure)
	}
	if err != nil {
		err = fmt.Errorf("%s is set, but a hook was not rewritten for it: %w", key, err)
	}
	return results, err
}

func (in *Installer) answersOn() bool {
	settings, _ := config.Load(in.dirs.Settings())
	return settings.Answers.Enabled
}

func (in *Installer) setAnswers(t target) (Result, error) {
	want := hookconfig.Want{Env: in.env, Config: t.config, Hook: in.dirs.Hook(), Answers: in.answersOn()}
	var c change
	err := receiptEdit(in.dirs, func(book *receiptBook) error {
		return retry(func() (err error) {
			c, err = plan(book, t, func(now files.Content) (files.Content, error) {
				data, err := t.SetAnswers(now.Data, want)
				return files.Content{Data: data, Exists: true}, err
			})
			if err == nil {
				err = c.allowed(Options{})
			}
			if err == nil {
				err = applyInstall(book, c)
			}
			return err
		})
	})
	result := c.result()
	result.Summary = fmt.Sprintf("rewrote the %s hook in %s", t.Install.Waits.Event, paths.Short(t.config))
	return result, err
}

// answersStep says what to do if the entries do not fit the setting, as after an edit by hand.
func (in *Installer) answersStep(t target, entries []hookconfig.Entry) (step Step, stale bool) {
	installed, known := t.Answers(entries)
	if !known || installed == in.answersOn() {
		return Step{}, false
	}
	install := "run `agentlight install " + t.Name + "`"
	return Step{Config: t.config, What: "the hook of " + t.Title + " does not match " + config.AnswersKey + ": " + install, Fix: install}, true
}
