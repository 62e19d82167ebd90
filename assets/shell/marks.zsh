# agentlight's prompt marks for zsh: OSC 133 around prompts and commands, OSC 7 for the folder.
# Load it last in ~/.zshrc:  eval "$(agentlight shell-init zsh)"
if [[ -o interactive && -z ${__agentlight_marks-} ]]; then
	builtin typeset -g +x __agentlight_marks=ready

	function __agentlight_start {
		__agentlight_marks=running
		builtin print -n '\e]133;C\a'
	}

	# Themes write PS1 anew at each prompt, so the marks go on each time.
	function __agentlight_prompt {
		builtin local code=$? percent=
		[[ ! -o prompt_percent ]] || percent=1
		builtin emulate -L zsh
		[[ $__agentlight_marks != running ]] || builtin printf '\e]133;D;%s\a' $code
		__agentlight_marks=ready
		builtin printf '\e]7;file://%s%s\a' "$HOST" "${${PWD//\%/%25}//[[:cntrl:]]/%3F}"
		builtin local start=$'%{\e]133;A\a%}' end=$'%{\e]133;B\a%}'
		if [[ -n $percent ]]; then
			PS1=$start${${PS1//$start/}//$end/}$end
		else
			builtin print -n '\e]133;A\a'
		fi
	}

	preexec_functions+=(__agentlight_start)
	precmd_functions+=(__agentlight_prompt)
fi
