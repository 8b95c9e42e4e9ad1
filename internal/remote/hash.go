package remote

import (
	"crypto/sha256"
	"encoding/hex"
)

// Hash stands for a text in a journal.
func Hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:12])
}

// ShortHash stands for a text in a saved run.
func ShortHash(text string) string { return Hash(text)[:16] }
