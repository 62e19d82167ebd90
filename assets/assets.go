// Package assets embeds agentlight's data files.
package assets
