# agentlight's prompt marks for fish: OSC 133 around prompts and commands, OSC 7 for the folder.
# Load it last in config.fish:  agentlight shell-init fish | source
if status is-interactive; and not set -q __agentlight_marks
    set -g __agentlight_marks 1

    # From version 4, fish writes them itself unless that is turned off.
    set -l native (string match -rv '^[23]\.' -- $version)
    status test-feature mark-prompt
    if test $status = 1; or test -z "$native"
        function __agentlight_start --on-event fish_preexec
            printf '\e]133;C\a'
        end

        function __agentlight_end --on-event fish_postexec
            printf '\e]133;D;%s\a' $status
        end

        function __agentlight_prompt --on-event fish_prompt
            printf '\e]7;file://%s%s\a\e]133;A\a' $hostname (string escape --style=url -- $PWD)
        end

        if functions -c fish_prompt __agentlight_own_prompt 2>/dev/null
            function fish_prompt
                # fish drops a prompt's last newline, which it could not do behind the mark.
                set -l lines (__agentlight_own_prompt)
                set -q lines[2]; and printf '%s\n' $lines[1..-2]
                printf '%s\e]133;B\a' "$lines[-1]"
            end
        end
    end
end
