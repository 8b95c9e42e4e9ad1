package fact

import (
	"encoding/binary"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/transcript"
)

// A Hit is one occurrence of a pattern.
type Hit struct {
	// Context is a hash of the pattern with what surrounds it on its line. It tells
	// a line that was kept from the same name in a list.
	Context uint64
	Pattern int32
	// Offset is about where the hit starts in the text, in bytes. Within its line it counts normalised text.
	Offset int32
	// Alone is set if the line has nothing else.
	Alone bool
	// Own is set where the line shows a name to be the project's own.
	Own bool
}

// longPattern is the length from which a pattern's key is made of its first bytes.
// A shorter one has its first word for a key, which too many whole lines would share.
const longPattern = 24

// A Matcher looks for many patterns at once, as whole words in normalised lines. A hash is also found at the start of a longer one.
// The zero value is ready for use. It is not safe for concurrent use.
type Matcher struct {
	numbers map[string]int32
	// lengths has those of the patterns with each key. Thousands of patterns may share a key, but they have few lengths.
	lengths map[uint64][]int
	// hashLengths has those of the patterns that are hashes.
	hashLengths []int
	// filter has a bit for each key of lengths, which spares nearly every lookup.
	filter [1 << 12]uint64
}

// Add adds a normalised pattern that is not empty, and returns its number.
// Numbers count from 0, and a pattern that is added again keeps its number.
func (m *Matcher) Add(pattern string) int32 {
	if n, known := m.numbers[pattern]; known {
		return n
	}
	if m.numbers == nil {
		m.numbers = map[string]int32{}
		m.lengths = map[uint64][]int{}
	}
	n := int32(len(m.numbers))
	m.numbers[pattern] = n

	key, _ := firstWord(pattern)
	if len(pattern) >= longPattern {
		key = firstBytes(pattern)
	}
	if !slices.Contains(m.lengths[key], len(pattern)) {
		m.lengths[key] = append(m.lengths[key], len(pattern))
	}
	if isHash(pattern) && !slices.Contains(m.hashLengths, len(pattern)) {
		m.hashLengths = append(m.hashLengths, len(pattern))
	}
	m.filter[key>>52] |= 1 << (key >> 46 & 63)
	return n
}

// Len returns the number of patterns.
func (m *Matcher) Len() int { return len(m.numbers) }

func (m *Matcher) mayHave(key uint64) bool { return m.filter[key>>52]>>(key>>46&63)&1 != 0 }

const scramble = 0x9E3779B97F4A7C15

// firstWord hashes the word that s starts with, or its first byte if it starts with none.
func firstWord(s string) (key uint64, length int) {
	key, length = uint64(s[0]), 1
	if isWord[s[0]] {
		for ; length < len(s) && isWord[s[length]]; length++ {
			key = key*33 + uint64(s[length])
		}
	}
	return key * scramble, length
}

// firstBytes hashes the first longPattern bytes of s.
func firstBytes(s string) uint64 {
	b, le := []byte(s[:longPattern]), binary.LittleEndian
	return ((le.Uint64(b)*scramble^le.Uint64(b[8:]))*scramble ^ le.Uint64(b[16:])) * scramble
}

// Scan returns every hit in text, in order.
func (m *Matcher) Scan(text string) (hits []Hit) {
	offset := 0
	for line := range strings.Lines(text) {
		hits = m.appendLine(hits, Normalise(line), offset)
		offset += len(line)
	}
	return hits
}

// ScanPiece is Scan of the [Readable] text of a piece, with the lines taken from an index. It also returns the length of that text.
func (m *Matcher) ScanPiece(index *Index, piece transcript.Piece) (hits []Hit, length int) {
	add := func(whole string) {
		text := index.text(whole)
		for i, line := range text.lines {
			hits = m.appendLine(hits, line, length+int(text.starts[i]))
		}
		length += len(whole)
	}
	if piece.Part != transcript.Input {
		add(piece.Text)
		return hits, length
	}
	for _, value := range index.Values(piece.Text) {
		add(readableValue(piece.Text, value))
		length += len("\n")
	}
	return hits, length
}

func (m *Matcher) appendLine(hits []Hit, line string, offset int) []Hit {
	for at := 0; at < len(line); {
		if line[at] == ' ' {
			at++
		}
		key, length := firstWord(line[at:])
		if m.mayHave(key) {
			hits = m.appendHits(hits, key, line, offset, at)
		}
		if len(line)-at >= longPattern {
			if key := firstBytes(line[at:]); m.mayHave(key) {
				hits = m.appendHits(hits, key, line, offset, at)
			}
		}
		if length > minHash && hasOnly(line[at:at+length], &isHex) {
			hits = m.appendAbbreviations(hits, line, offset, at, at+length)
		}
		at += length
	}
	return hits
}

// appendAbbreviations adds a hit for each hash with which the longer hash line[at:end] starts.
func (m *Matcher) appendAbbreviations(hits []Hit, line string, offset, at, end int) []Hit {
	for _, length := range m.hashLengths {
		if at+length >= end {
			continue
		}
		short := line[at : at+length]
		if n, known := m.numbers[short]; known && isHash(short) {
			hits = append(hits, Hit{Context: context(line, at, end), Pattern: n, Offset: int32(offset + at), Alone: end-at == len(line)})
		}
	}
	return hits
}

// appendHits adds a hit for each pattern with this key that starts at line[at].
func (m *Matcher) appendHits(hits []Hit, key uint64, line string, offset, at int) []Hit {
	for _, length := range m.lengths[key] {
		end := at + length
		if end > len(line) || end < len(line) && isWord[line[end]] && isWord[line[end-1]] {
			continue
		}
		pattern := line[at:end]
		n, known := m.numbers[pattern]
		if !known {
			continue
		}
		if at >= 2 && (line[at-1] == '-' || line[at-1] == '.') && isWord[line[at-2]] && isFileName(pattern) {
			continue // This is the end of a longer file name.
		}
		hits = append(hits, Hit{
			Context: context(line, at, end), Pattern: n, Offset: int32(offset + at),
			Alone: line == pattern, Own: !strings.ContainsAny(pattern, " .") && isOwn(line, at, end),
		})
	}
	return hits
}

var seed = maphash.MakeSeed()

// context hashes line[at:end] with the text before it, so the hash is the same if the rest of the line is cut off.
// A pattern that opens its line has no text before it, and takes a little of what follows.
func context(line string, at, end int) uint64 {
	const before, after = 64, 8
	if at == 0 {
		end = min(end+after, len(line))
	}
	return maphash.String(seed, line[max(0, at-before):end])
}
