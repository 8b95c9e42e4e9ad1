package redact

import (
	"hash/maphash"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestASecretIsFoundHoweverManyTextsCameBetween(t *testing.T) {
	const text = "DB_PASSWORD=madeup771x"
	f, others := &Finder{}, uint64(0)
	assert.Contains(t, f.find(text), Secret{Value: "madeup771x", Kind: password})
	for _, between := range []int{remembered, 2 * remembered} {
		for range between {
			others++
			f.remember(others, nil)
		}
		assert.NotContains(t, f.recent, maphash.String(seed, text))
		assert.Contains(t, f.find(text), Secret{Value: "madeup771x", Kind: password})
		assert.LessOrEqual(t, len(f.recent)+len(f.older), 2*remembered)
	}
}
