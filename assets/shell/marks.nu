# agentlight's prompt marks for nushell, which writes them itself once they are on.
# Put these lines last in config.nu.
$env.config.shell_integration.osc133 = true
$env.config.shell_integration.osc7 = true
