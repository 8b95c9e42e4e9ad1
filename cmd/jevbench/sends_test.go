package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/jevbench/jevbench/bench"
	. "github.com/jevbench/jevbench/internal/fixture"
)

func TestSendsFindsWhoWouldLeakWhat(t *testing.T) {
	t.Chdir(t.TempDir())
	writeMessages(t, Join(Prompt("go"), Shell("a", "PGPASSWORD=made0up1in2put psql", "DB_PASSWORD=made0up3re4sult\n"+Filler(99)), Chat()))
	secrets := map[string]int{}
	for _, system := range decoded[bench.Sends](t, "sends", "s.json").Systems {
		secrets[system.System] = system.Secrets
		assert.Equal(t, system.System != "fast-jev" && system.System != "opencode", system.ResultBytes > 0, system.System)
	}
	assert.Equal(t, map[string]int{"fast-jev": 1, "opencode": 1, "plus": 2, "plus-2q": 2, "adviser": 0}, secrets)
}
