// Package history identifies transcripts by their content, and finds where one repeats another.
package history

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/digest"
	"github.com/jevbench/jevbench/transcript"
)

// A Moment is a fingerprint of a stretch up to one of its messages. Two files
// share a moment when one repeats the other's history, as a fork or a resume does.
type Moment uint64

// A History identifies a transcript by what was said, however the file was
// packed, encoded or laid out.
type History struct {
	// ID is a hash of the whole transcript, in hex.
	ID string
	// stretches holds the moment after each message.
	stretches [][]Moment
	// Trusted has the moments that come before any doubt. Only there can the transcript stand in for another.
	Trusted []Moment
}

// Of fingerprints t.
func Of(t *transcript.Transcript) *History {
	h := &History{}
	whole := sha256.New()
	var buffer []byte
	field := func(s string) { buffer = append(binary.AppendUvarint(buffer, uint64(len(s))), s...) }
	for _, stretch := range t.Stretches {
		var chain [sha256.Size]byte
		moments := make([]Moment, len(stretch.Messages))
		for i, m := range stretch.Messages {
			buffer = append(buffer[:0], chain[:]...)
			field(string(m.Role))
			field(m.Text)
			for _, use := range m.Uses {
				field(use.Tool)
				field(use.Input)
			}
			for _, result := range m.Results {
				field(result.Text)
			}
			chain = sha256.Sum256(buffer)
			moments[i] = Moment(binary.BigEndian.Uint64(chain[:]))
		}
		whole.Write(chain[:])
		h.stretches = append(h.stretches, moments)
		h.Trusted = append(h.Trusted, moments[:stretch.Trusted()]...)
	}
	for _, fact := range t.Planted {
		buffer = buffer[:0]
		field(fact.Answer)
		whole.Write(buffer)
	}
	h.ID = hex.EncodeToString(whole.Sum(nil)[:8])
	return h
}

// Middle returns the moment just past the middle of a case's past. Another transcript
// that has it shares more than half of that past.
func (h *History) Middle(c *corpus.Case) Moment { return h.stretches[c.Stretch][c.At/2] }

// CorpusHash identifies a set of transcripts by their ids.
func CorpusHash(ids []string) string {
	return digest.Short(fmt.Sprint(slices.Compact(slices.Sorted(slices.Values(ids)))))
}
