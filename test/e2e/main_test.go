//go:build e2e

package e2e

import (
	"testing"

	"agentlight/test/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }
