# agentlight's prompt marks for bash: OSC 133 around prompts and commands, OSC 7 for the folder.
# Load it last in ~/.bashrc:  eval "$(agentlight shell-init bash)"
if [[ $- == *i* && -z ${__agentlight_marks-} ]]; then
	__agentlight_marks=1

	__agentlight_end() {
		local code=$? number='\#'
		if [[ $__agentlight_marks == 1 ]]; then
			# The command number stands still at an empty line.
			number=${number@P}
			[[ ${__agentlight_number:-$number} == "$number" ]] || builtin printf '\e]133;D;%s\a' "$code"
			__agentlight_number=$number
		else
			[[ $__agentlight_marks != running ]] || builtin printf '\e]133;D;%s\a' "$code"
			__agentlight_marks=prompting
		fi
		return "$code"
	}

	# Themes write PS1 anew at each prompt, so the marks go on each time.
	__agentlight_prompt() {
		local code=$? start='\[\e]133;A\a\]' end='\[\e]133;B\a\]' run='\e]133;C\a' folder=${PWD//\%/%25}
		builtin printf '\e]7;file://%s%s\a' "${HOSTNAME-}" "${folder//[[:cntrl:]]/%3F}"
		PS1=${PS1-}
		PS1=${PS1//"$start"/}
		PS1=$start${PS1//"$end"/}$end
		if [[ $__agentlight_marks == 1 ]]; then
			[[ ${PS0-} == *"$run"* ]] || PS0=${PS0-}$run
		else
			__agentlight_marks=ready
		fi
		return "$code"
	}

	__agentlight_start() {
		if [[ $__agentlight_marks == ready && $BASH_COMMAND != __agentlight_end* && -z ${COMP_LINE-} ]]; then
			__agentlight_marks=running
			builtin printf '\e]133;C\a'
		fi
	}

	if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)); then
		# Each element gets the command's own $? and PIPESTATUS. Element 0 stays the user's.
		[[ -n ${PROMPT_COMMAND+set} ]] || PROMPT_COMMAND=
		PROMPT_COMMAND+=('__agentlight_end; __agentlight_prompt')
	else
		PROMPT_COMMAND=__agentlight_end$'\n'${PROMPT_COMMAND-}$'\n'__agentlight_prompt
		builtin export -n PROMPT_COMMAND
	fi
	# PS0 came with 4.4, and macOS has 3.2. A DEBUG trap of the user's is left alone.
	if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] < 404)); then
		__agentlight_marks=prompting
		[[ -n $(trap -p DEBUG) ]] || trap '__agentlight_start "$_"' DEBUG
	fi
fi
