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
	recent, older map[uint64][]string
	scans         singleflight.Group
}

var seed = maphash.MakeSeed()

// Finds reports whether text holds a secret.
func (f *Finder) Finds(text string) bool { return len(f.find(text)) > 0 }

// remembered is far more texts than the transcripts in hand have, and few enough that memory does not grow with a corpus.
const remembered = 1 << 16

func (f *Finder) find(text string) []string {
	key := maphash.String(seed, text)
	secrets, known := f.recall(key)
	if !known {
		scanned, _, _ := f.scans.Do(strconv.FormatUint(key, 16), func() (any, error) {
			secrets := scan(text)
			f.mu.Lock()
			defer f.mu.Unlock()
			f.remember(key, secrets)
			return secrets, nil
		})
		secrets = scanned.([]string)
	}
	return secrets
}

func (f *Finder) recall(key uint64) (secrets []string, known bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if secrets, known = f.recent[key]; !known {
		if secrets, known = f.older[key]; known {
			f.remember(key, secrets)
		}
	}
	return secrets, known
}

// remember needs the lock to be held.
func (f *Finder) remember(key uint64, secrets []string) {
	if f.recent == nil || len(f.recent) == remembered {
		f.recent, f.older = map[uint64][]string{}, f.recent
	}
	f.recent[key] = secrets
}
