// Package digest makes the hashes that stand for texts in saved files.
package digest

import (
	"crypto/sha256"
	"encoding/hex"
)

// Of returns the 24 hex digits that stand for a text in a recording.
func Of(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:12])
}

// Short returns the 16 hex digits that stand for a text in a saved run.
func Short(text string) string { return Of(text)[:16] }
