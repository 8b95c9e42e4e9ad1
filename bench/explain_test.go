package bench_test

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/internal/study/explain"
)

func TestExplainMasksSecrets(t *testing.T) {
	// Only the line that assigns it shows this one to be a secret; the agent then uses it bare.
	key := strings.Join([]string{"7be4c1d09a", "f35e8826d1", "b04c9f7a13", "e5"}, "")
	session := compacted("s", "billing_api_key = \""+key+"\"\nledger.go", "So far.", "Trying "+key+" in ledger.go.")
	file, err := session.Read()
	require.NoError(t, err)
	x, err := explain.Run(t.Context(), runner(t, []string{"drop-all"}).Scanner, session.SessionsOf(file), nil)
	require.NoError(t, err)

	text, err := json.Marshal(x)
	require.NoError(t, err)
	assert.NotContains(t, string(text), key)
	require.Len(t, x.Cases[0].Lost, 2)
	assert.Equal(t, []string{"[secret]", "ledger.go"}, []string{x.Cases[0].Lost[0].Text, x.Cases[0].Lost[1].Text})
}
