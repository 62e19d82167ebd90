# agentlight's prompt marks for PowerShell: OSC 133 around prompts and commands, OSC 7 for the folder.
# Load it last in $PROFILE:  agentlight shell-init powershell | Out-String | Invoke-Expression
if (-not (Test-Path variable:global:__agentlight)) {
    $global:__agentlight = @{ Prompt = $function:prompt; ReadLine = $null; Running = $false; Error = $null }

    function global:prompt {
        $succeeded = $global:?
        Set-StrictMode -Off
        $state, $osc, $bel = $global:__agentlight, "$([char]27)]", [char]7
        $marks = ''
        if ($state.Running) {
            # $LASTEXITCODE is stale after a cmdlet, whose failure leaves a new error instead.
            $code = 0
            if (-not $succeeded) {
                $native = $global:LASTEXITCODE -and [object]::ReferenceEquals($global:Error[0], $state.Error)
                $code = if ($native) { $global:LASTEXITCODE } else { 1 }
            }
            $marks, $state.Running = "${osc}133;D;$code$bel", $false
        }
        if ($PWD.Provider.Name -eq 'FileSystem') {
            $parts = $PWD.ProviderPath.Split([IO.Path]::DirectorySeparatorChar) | ForEach-Object { [Uri]::EscapeDataString($_) }
            $folder = ($parts -join '/').Replace('%3A', ':') -replace '^/', ''
            $marks += "${osc}7;file://$([Net.Dns]::GetHostName())/$folder$bel"
        }
        [Console]::Write("$marks${osc}133;A$bel")

        # PSReadLine may load after the profile, so it is wrapped from here.
        if (-not $state.ReadLine -and (Test-Path function:PSConsoleHostReadLine)) {
            $state.ReadLine = $function:PSConsoleHostReadLine
            function global:PSConsoleHostReadLine {
                $line = $global:__agentlight.ReadLine.Invoke()
                if ("$line".Trim()) {
                    $global:__agentlight.Running = $true
                    $global:__agentlight.Error = $global:Error | Select-Object -First 1
                    [Console]::Write("$([char]27)]133;C$([char]7)")
                }
                $line
            }
        }

        # The user's prompt gets the command's own $?.
        if (-not $succeeded) { Write-Error 'failed' -ErrorAction Ignore }
        "$(& $state.Prompt)${osc}133;B$bel"
    }
}
