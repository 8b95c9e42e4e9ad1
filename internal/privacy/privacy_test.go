package privacy_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/jevbench/jevbench/internal/privacy"
)

func TestTheNamesThatAgentsGiveStay(t *testing.T) {
	for _, name := range []string{
		"0b9e6a52-face-4abc-beef-3f1d2c4b5a69.jsonl", "agent-a1007c751fa982799.jsonl", "synth-03.json", "output.jsonl#2", "..",
		"rollout-2027-01-02T16-29-10-01a2d73b-cd36-7b52-ab88-05fe79125a19.jsonl.zst", "api_conversation_history.json",
		"jevbench-recording.jsonl", "keepThreshold", "llama3.1-8b", "90s",
	} {
		assert.Equal(t, name, privacy.Name(name))
	}
}

func TestOtherNamesAreHidden(t *testing.T) {
	for name, want := range map[string]string{
		"-data-alice-clients-acme": "", "acme.jsonl.gz": ".jsonl.gz", "logs.acme": "", "AcmeLogs": "", "ACME2024": "", "李明": "",
		"cafe": "", ".acme": "", "acme.jsonl#2": ".jsonl#2", "a1acme": "", "li.wu": "", "BP": "", "AT&T.json": ".json",
	} {
		assert.Regexp(t, "^private-[0-9a-f]{8}"+want+"$", privacy.Name(name), name)
	}
	assert.Regexp(t, `^opencode.db#private-[0-9a-f]{8}$`, privacy.Name("opencode.db#ses_acme"))
	assert.Regexp(t, `^node \.\./private-[0-9a-f]{8}/dist/index.js keepThreshold=0.3$`, privacy.Text("node ../acme/dist/index.js keepThreshold=0.3"))
	assert.NotEqual(t, privacy.Name("acme"), privacy.Name("acne"))
}

func TestHidingTwiceChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`(acme|logs|json|[-./#= 7é]){0,8}`).Draw(t, "text")
		for _, hide := range []func(string) string{privacy.Name, privacy.Path, privacy.Text} {
			once := hide(text)
			assert.NotContains(t, once, "acme")
			assert.Equal(t, once, hide(once))
		}
	})
}

func TestAHiddenPathIsFoundAgain(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.MkdirAll("clients/acme corp/logs", 0o700))
	require.NoError(t, os.MkdirAll("clients/other", 0o700))
	assert.Equal(t, filepath.FromSlash("clients/acme corp/logs"), privacy.Find(privacy.Path("clients/acme corp/logs")))
	assert.Equal(t, filepath.Join("clients", privacy.Name("gone")), privacy.Find(privacy.Path("clients/gone")))
}
