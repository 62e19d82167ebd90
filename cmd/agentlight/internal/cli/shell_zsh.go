package cli

var zsh = markedShell{
	Name: "zsh", snippet: "marks.zsh",
	inject: func(marks, folder string, getenv func(string) (string, bool)) shellLaunch {
		launch := shellLaunch{
			Env:   []string{"ZDOTDIR=" + folder},
			files: map[string]string{".zshenv": zshenv, ".zshrc": zshrc + marks},
		}
		if own, set := getenv("ZDOTDIR"); set {
			launch.Env = append(launch.Env, "AGENTLIGHT_ZDOTDIR="+own)
		}
		return launch
	},
}

// The user's files run with the user's ZDOTDIR, which their .zshenv may move.
// Ours is put back in between, so that zsh comes to our .zshrc.
const zshenv = `__agentlight_folder=$ZDOTDIR
if [[ -n ${AGENTLIGHT_ZDOTDIR+set} ]]; then ZDOTDIR=$AGENTLIGHT_ZDOTDIR; else unset ZDOTDIR; fi
unset AGENTLIGHT_ZDOTDIR
if [[ -r ${ZDOTDIR-$HOME}/.zshenv ]]; then builtin source "${ZDOTDIR-$HOME}/.zshenv"; fi
if [[ -o rcs && -o interactive ]]; then
	[[ -n ${ZDOTDIR+set} ]]
	if then __agentlight_own=$ZDOTDIR; fi
	ZDOTDIR=$__agentlight_folder
fi
`

// macOS's /etc/zshrc, which ran just before, puts the history under ZDOTDIR.
const zshrc = `if [[ -n ${__agentlight_own+set} ]]; then ZDOTDIR=$__agentlight_own; else unset ZDOTDIR; fi
if [[ ${HISTFILE-} == "$__agentlight_folder"/* ]]; then HISTFILE=${ZDOTDIR:-$HOME}/${HISTFILE##*/}; fi
unset __agentlight_own __agentlight_folder
if [[ -r ${ZDOTDIR-$HOME}/.zshrc ]]; then builtin source "${ZDOTDIR-$HOME}/.zshrc"; fi
`
