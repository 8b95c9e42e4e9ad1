package adviser

import (
	"errors"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/jevbench/jevbench/internal/fixture"
	"github.com/jevbench/jevbench/internal/jevjson"
	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/reference"
	"github.com/jevbench/jevbench/internal/stub"
	"github.com/jevbench/jevbench/transcript"
)

func TestPublishedExamples(t *testing.T) {
	profile := defaultProfile()
	for judgement, want := range map[Judgement][3]bool{{1, 1}: {true, true, true}, {0, 0.63}: {}, {0.98, 0}: {}, {0.99, 0.35}: {2: true}} {
		for i, usage := range []float64{0.05, 0.5, 0.85} {
			assert.Equal(t, want[i], profile.Qualifies(judgement, usage), "%v at %v", judgement, usage)
		}
	}
}

func TestASession(t *testing.T) {
	var s Session
	advise := func(tokens int, fingerprint string, err error) (asked, hint bool) {
		s.Checkpoint(tokens)
		hint, _ = s.Advise(tokens, fingerprint, func() (bool, error) { asked = true; return true, err })
		return asked, hint
	}
	_, hint := advise(50_000, "a", nil)
	assert.True(t, hint)
	asked, _ := advise(90_000, "a", nil)
	assert.False(t, asked, "nothing new was said")
	s.SnoozeUntil = s.Completed + 4
	for _, want := range []bool{false, false, false, true} {
		asked, _ = advise(90_000, "b", nil)
		assert.Equal(t, want, asked)
	}
	s.Compact()
	for i, want := range []bool{false, false, true} {
		asked, _ = advise(50_000+i*20_000, "c", errors.New("down"))
		assert.Equal(t, want, asked)
	}
	assert.Equal(t, 3*time.Minute+10*time.Second, s.RetryAfter)
}

func TestMirrorsAreDerivedForTheAdviserAlone(t *testing.T) {
	a, messages := New(), Join(Prompt("go"), Shell("a", "ls", "go.mod"))
	snapshot := a.Snapshot(WithMirrors(messages))
	assert.Contains(t, snapshot.state, `"excerpt":"go.mod"`)
	assert.NotContains(t, a.Snapshot(messages).state, "go.mod")
	judgement, err := a.Judge(t.Context(), snapshot, stub.Keep())
	require.NoError(t, err)
	assert.Equal(t, Judgement{0.33, 0.33}, judgement)
}

func TestBadProfiles(t *testing.T) {
	const start = `{"version":1,"coordinationWeight":0.5,"floors":`
	for rest, want := range map[string]string{
		`[[0.5,0.5],[0.6,0.7]]}`: "floors", `[]}`: "floors", `[[0,1]],"extra":1}`: "extra", `[[0,1]],"questions":{"done":{}}}`: "questions",
	} {
		assert.ErrorContains(t, New().SetProfile([]byte(start+rest)), want)
	}
}

// withItsWording returns an adviser that has the plugin's own strings, and reads a file of vectors.
func withItsWording[T any](t *testing.T, name string, vectors *T) *Adviser {
	a := New()
	var err error
	a.Wording, err = a.Wording.With(reference.Read(t, "vectors/engine/wording-adviser.json"))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(reference.Read(t, "vectors/engine/adviser/"+name), vectors, transcript.JSONOptions, json.MatchCaseInsensitiveNames(true)))
	return a
}

func TestSnapshotVectors(t *testing.T) {
	var vectors []struct {
		Name     string
		Messages []transcript.Message
		Secrets  []string
		Expected struct {
			Request, Error, CheckpointText string
			ConversationTokens             int
		}
	}
	a := withItsWording(t, "snapshots.json.gz", &vectors)
	require.Len(t, vectors, 5)
	for _, v := range vectors {
		a.Secrets = v.Secrets
		snapshot := a.Snapshot(v.Messages)
		assert.Equal(t, v.Expected.ConversationTokens, snapshot.tokens, v.Name)
		assert.Equal(t, v.Expected.CheckpointText, snapshot.lastWords, v.Name)
		if request, err := a.Request(snapshot); v.Expected.Error != "" {
			require.ErrorIs(t, err, errTooLarge)
		} else if assert.NoError(t, err) {
			assert.Equal(t, v.Expected.Request, jevjson.Request(request), v.Name)
		}
	}
}

// A policyVector is an entry in any of the lists of policy.json.
type policyVector struct {
	Session
	Profile, Reason                        string
	Usage, Floor, Finished, HandsOn, Score float64
	Qualifies, Valid                       bool
	Tokens, Limit, Budget, Now             int
	RetryAfter                             int
	Reply                                  jsontext.Value
	Text, Output, Clip, ClipMiddle         jstext.String
}

// each requires n vectors, and that what is wanted of each is what it gets.
func each[T comparable](t *testing.T, vectors []policyVector, n int, try func(policyVector) (want, got T)) {
	t.Helper()
	require.Len(t, vectors, n)
	for i, v := range vectors {
		want, got := try(v)
		assert.Equal(t, want, got, "%d of %d", i, n)
	}
}

func TestPolicyVectors(t *testing.T) {
	var file struct {
		Profiles                                                        map[string]jsontext.Value
		Floors, Scores, Pressure, Cooldowns, Replies, Redactions, Clips []policyVector
	}
	a := withItsWording(t, "policy.json", &file)
	profile := func(v policyVector) *Profile {
		own := New()
		if v.Profile != "default" {
			require.NoError(t, own.SetProfile(file.Profiles[v.Profile]))
		}
		return &own.Profile
	}
	each(t, file.Floors, 140, func(v policyVector) (want, got float64) { return v.Floor, profile(v).floor(v.Usage) })
	each(t, file.Scores, 99, func(v policyVector) (want, got float64) {
		return v.Score, profile(v).Score(Judgement{v.Finished, v.HandsOn})
	})
	each(t, file.Scores, 99, func(v policyVector) (want, got bool) {
		return v.Qualifies, profile(v).Qualifies(Judgement{v.Finished, v.HandsOn}, v.Usage)
	})
	each(t, file.Pressure, 8, func(v policyVector) (want, got float64) { return v.Usage, Usage(v.Tokens, v.Limit, v.Budget) })
	each(t, file.Cooldowns, 17, func(v policyVector) (want, got string) {
		v.Session.RetryAfter = time.Duration(v.RetryAfter)
		return v.Reason, v.cooldown(v.Tokens, time.Duration(v.Now))
	})
	each(t, file.Replies, 14, func(v policyVector) (want, got bool) { _, err := parseReply(v.Reply); return v.Valid, err == nil })
	each(t, file.Redactions, 19, func(v policyVector) (want, got string) { return string(v.Output), a.redact(string(v.Text)) })
	each(t, file.Clips, 27, func(v policyVector) (want, got string) { return string(v.Clip), clip(string(v.Text), v.Limit) })
	each(t, file.Clips, 27, func(v policyVector) (want, got string) {
		return string(v.ClipMiddle), a.clipMiddle(string(v.Text), v.Limit)
	})
}
