package redact

import (
	"hash/maphash"
	"strconv"
	"sync"

	"golang.org/x/sync/singleflight"
)

// A Finder finds secrets, and does not read a recent text twice. The zero value is ready for
// use. It is safe for concurrent use.
type Finder struct {
	// Known are secrets that need no finding, such as the program's own keys.
	Known []string

	mu sync.Mutex
	// recent and older have the secrets of each text, by its hash. When recent is full it becomes older.
	recent, older map[uint64][]Secret
	scans         singleflight.Group
}

var seed = maphash.MakeSeed()

// Finds reports whether text holds a secret.
func (f *Finder) Finds(text string) bool { return len(f.find(text)) > 0 }

// remembered is far more texts than the transcripts in hand have, and few enough that memory does not grow with a corpus.
const remembered = 1 << 16

func (f *Finder) find(text string) []Secret {
	hash := maphash.String(seed, text)
	secrets, known := f.recall(hash)
	if !known {
		scanned, _, _ := f.scans.Do(strconv.FormatUint(hash, 16), func() (any, error) {
			secrets := scan(text)
			f.mu.Lock()
			defer f.mu.Unlock()
			f.remember(hash, secrets)
			return secrets, nil
		})
		secrets = scanned.([]Secret)
	}
	return secrets
}

func (f *Finder) recall(hash uint64) (secrets []Secret, known bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if secrets, known = f.recent[hash]; !known {
		if secrets, known = f.older[hash]; known {
			f.remember(hash, secrets)
		}
	}
	return secrets, known
}

// remember needs the lock to be held.
func (f *Finder) remember(hash uint64, secrets []Secret) {
	if f.recent == nil || len(f.recent) == remembered {
		f.recent, f.older = map[uint64][]Secret{}, f.recent
	}
	f.recent[hash] = secrets
}
