package public

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestACommandHasAVariableForEachHiddenWord(t *testing.T) {
	command := Command([]string{"jevbench", "run", Path("/srv/logs"), "my logs", Path("acme"), "--strategy", Strategy("exec:cmd=node acme.js"), "--seed", "1"})
	assert.Equal(t, `jevbench run "${LOGS:?path of the transcripts}" 'my logs' "${LOGS2:?path of the transcripts}" `+
		`--strategy "${STRATEGY:?value of --strategy}" --seed 1`, command)
	assert.True(t, HasVariables(command))
	assert.False(t, HasVariables(Command([]string{"jevbench", "run", "logs"})))
}
