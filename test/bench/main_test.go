//go:build bench

package bench

import (
	"testing"

	"agentlight/test/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }
