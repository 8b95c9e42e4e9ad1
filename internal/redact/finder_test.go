package redact

import (
	"hash/maphash"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestASecretIsFoundHoweverManyTextsCameBetween(t *testing.T) {
	const text = "DB_PASSWORD=madeup771x"
	f := &Finder{}
	for _, other := range []string{"one more", "and another"} {
		assert.Contains(t, f.find(text), Secret{Value: "madeup771x", Kind: password})
		for hash := uint64(0); len(f.scans) < maxScans; hash++ {
			f.scans[hash] = nil
		}
		assert.Empty(t, f.find(other))
		assert.Nil(t, f.scans[maphash.String(seed, text)])
		assert.LessOrEqual(t, len(f.scans), maxScans)
	}
	assert.Contains(t, f.find(text), Secret{Value: "madeup771x", Kind: password})
}
