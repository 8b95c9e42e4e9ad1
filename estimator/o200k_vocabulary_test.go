package estimator

import (
	"strings"
	"testing"

	loader "github.com/pkoukk/tiktoken-go-loader"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestVocabularyHoldsExactlyTheFile(t *testing.T) {
	ranks, err := loader.NewOfflineLoader().LoadTiktokenBpe(vocabularyFile)
	require.NoError(t, err)
	require.Len(t, ranks, vocabularySize)
	v := o200kVocabulary()
	var wrong []string
	for token := range ranks {
		for _, text := range []string{token, token + "\x00", token[:max(1, len(token)-1)]} {
			want, ok := ranks[text]
			if !ok {
				want = noRank
			}
			if v.rank([]byte(text)) != uint32(want) {
				wrong = append(wrong, text)
			}
		}
	}
	assert.Empty(t, wrong)
}

func TestVocabularyRejectsAnotherFile(t *testing.T) {
	for file, want := range map[string]string{
		"IQ== 0\n": "rank 1: EOF",
		"I!== 0\n": "rank 0: illegal base64",
		strings.Repeat("IQ== 0\n", vocabularySize): "tokens take",
	} {
		_, err := readVocabulary(strings.NewReader(file))
		assert.ErrorContains(t, err, want)
	}
}

func BenchmarkLoadVocabulary(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		_, err := loadVocabulary()
		require.NoError(b, err)
	}
}
