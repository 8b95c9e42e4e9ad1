package fact

import (
	"encoding/binary"
	"hash/crc32"
	"slices"
	"strings"
)

// A Hit is one occurrence of a pattern.
type Hit struct {
	Pattern int32
	// Offset is where the hit's line starts in the text, and Column how far into
	// the normalised line the pattern does, both in bytes.
	Offset, Column int32
	// Setting is a hash of the pattern with what surrounds it on its line. It
	// tells a line that was kept from the same name in a list.
	Setting uint32
	// Alone is set if the line has nothing else.
	Alone bool
	// Own is set where the line shows a name to be the project's own.
	Own bool
}

// longPattern is the length from which a pattern is filed under its first
// bytes. Shorter ones go under their first word, which many lines would share.
const longPattern = 24

// A Matcher looks for many patterns at once, as whole words in normalised
// lines. It is not safe for concurrent use.
type Matcher struct {
	patterns []string
	ids      map[string]int32
	// filed has the lengths of the patterns under each key. Thousands may share a key, and few lengths.
	filed map[uint64][]int
	// filter has a bit for each key of filed, which spares nearly every lookup.
	filter [1 << 12]uint64
	line   []byte
}

// Add files a normalised pattern that is not empty, and returns its number.
// Numbers count from 0, and a pattern that is added again keeps its number.
func (m *Matcher) Add(pattern string) int32 {
	if id, known := m.ids[pattern]; known {
		return id
	}
	if m.ids == nil {
		m.ids, m.filed = map[string]int32{}, map[uint64][]int{}
	}
	id := int32(len(m.patterns))
	m.ids[pattern], m.patterns = id, append(m.patterns, pattern)

	key, _ := firstWord([]byte(pattern))
	if len(pattern) >= longPattern {
		key = firstBytes([]byte(pattern))
	}
	if !slices.Contains(m.filed[key], len(pattern)) {
		m.filed[key] = append(m.filed[key], len(pattern))
	}
	m.filter[key>>52] |= 1 << (key >> 46 & 63)
	return id
}

// Len returns the number of patterns.
func (m *Matcher) Len() int { return len(m.patterns) }

const scramble = 0x9E3779B97F4A7C15

// firstWord hashes the word that b starts with, or its first byte if it starts with none.
func firstWord(b []byte) (key uint64, length int) {
	key, length = uint64(b[0]), 1
	if isWord[b[0]] {
		for ; length < len(b) && isWord[b[length]]; length++ {
			key = key<<5 + key + uint64(b[length])
		}
	}
	return key * scramble, length
}

func firstBytes(b []byte) uint64 {
	le := binary.LittleEndian
	return ((le.Uint64(b)*scramble^le.Uint64(b[8:]))*scramble ^ le.Uint64(b[16:])) * scramble
}

func (m *Matcher) mayHave(key uint64) bool { return m.filter[key>>52]>>(key>>46&63)&1 != 0 }

// Scan returns every hit in text, in order.
func (m *Matcher) Scan(text string) []Hit {
	var hits []Hit
	offset := 0
	for raw := range strings.Lines(text) {
		m.line = appendNormal(m.line[:0], raw)
		line := m.line
		for at := 0; at < len(line); {
			if line[at] == ' ' {
				at++
			}
			key, length := firstWord(line[at:])
			if m.mayHave(key) {
				hits = m.verify(hits, key, offset, at)
			}
			if len(line)-at >= longPattern {
				if key := firstBytes(line[at:]); m.mayHave(key) {
					hits = m.verify(hits, key, offset, at)
				}
			}
			at += length
		}
		offset += len(raw)
	}
	return hits
}

func (m *Matcher) verify(hits []Hit, key uint64, offset, at int) []Hit {
	line := m.line
	for _, length := range m.filed[key] {
		end := at + length
		if end > len(line) || end < len(line) && isWord[line[end]] && isWord[line[end-1]] {
			continue
		}
		id, known := m.ids[string(line[at:end])]
		if !known {
			continue
		}
		pattern := m.patterns[id]
		if at >= 2 && (line[at-1] == '-' || line[at-1] == '.') && isWord[line[at-2]] && isFileName(pattern) {
			continue // the end of a longer file name
		}
		own := !strings.ContainsAny(pattern, " .") && isOwn(line, at, end)
		hits = append(hits, Hit{id, int32(offset), int32(at), setting(line, at, end), len(line) == len(pattern), own})
	}
	return hits
}

// setting covers what precedes the pattern, so that it is the same in the head
// of a line as in the whole. A pattern that opens its line is told by what follows.
func setting(line []byte, at, end int) uint32 {
	const before, after = 64, 8
	if at == 0 {
		end = min(end+after, len(line))
	}
	return crc32.Checksum(line[max(0, at-before):end], castagnoli)
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)
