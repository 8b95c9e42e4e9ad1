package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/jevbench/jevbench/internal/fixture"
	"github.com/jevbench/jevbench/internal/study/sends"
)

func TestSendsFindsWhoWouldLeakWhat(t *testing.T) {
	t.Chdir(t.TempDir())
	writeMessages(t, Join(Prompt("go"), Shell("a", "PGPASSWORD=made0up1in2put psql", "DB_PASSWORD=made0up3re4sult\n"+Filler(99)), Chat()))
	secrets := map[string]int{}
	for _, system := range decoded[sends.Report](t, "sends", "s.json").Systems {
		secrets[system.Name] = system.Secrets
		assert.Equal(t, system.Name != "fast-jev" && system.Name != "opencode", system.ResultBytes > 0, system.Name)
	}
	assert.Equal(t, map[string]int{"fast-jev": 1, "opencode": 1, "plus": 2, "plus-2q": 2, "adviser": 0}, secrets)
}
