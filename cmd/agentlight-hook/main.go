// Command agentlight-hook records one event of a coding agent:
//
//	agentlight-hook AGENT EVENT < payload
//
// Whatever happens, it exits 0 and prints only that agent's neutral answer.
package main

import "agentlight/hooks"

func main() { hooks.Main() }
