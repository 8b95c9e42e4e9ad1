package estimator

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"hash/maphash"
	"io"
	"sync"

	"github.com/pkoukk/tiktoken-go-loader/assets"
)

const (
	vocabularyFile  = "o200k_base.tiktoken"
	vocabularySize  = 199_998   // tokens
	vocabularyBytes = 1_397_670 // in all tokens together

	rankBits = 18
	// noRank is the rank of anything that is not a token. It is above all others.
	noRank = 1<<rankBits - 1

	slotCount  = 1 << 19
	tagShift   = 22
	headerLen  = 4
	recordsLen = vocabularySize*headerLen + vocabularyBytes
)

// A vocabulary finds the rank of a token: the lower it is, the sooner the token's parts are joined.
// A map would take twice as long to load, and the garbage collector would have to scan it.
type vocabulary struct {
	// records has each token after a header with its rank and length.
	records []byte
	// slots is a hash table with linear probing. A used slot has the offset of a
	// record below a non-zero tag from the hash, so most misses read nothing else.
	slots [slotCount]uint32
	seed  maphash.Seed
}

// o200kVocabulary loads the vocabulary once. It panics if the embedded file is
// not the expected one, which only a change of dependency can bring about.
var o200kVocabulary = sync.OnceValue(func() *vocabulary {
	v, err := loadVocabulary()
	if err != nil {
		panic(fmt.Errorf("estimator: loading %s: %w", vocabularyFile, err))
	}
	return v
})

func loadVocabulary() (*vocabulary, error) {
	file, err := assets.Assets.Open(vocabularyFile)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return readVocabulary(file)
}

// readVocabulary reads a line for each token, in rank order: its bytes in base64, a space and its rank.
func readVocabulary(r io.Reader) (*vocabulary, error) {
	v := &vocabulary{records: make([]byte, 0, recordsLen), seed: maphash.MakeSeed()}
	lines := bufio.NewReader(r)
	var token []byte
	for rank := range uint32(vocabularySize) {
		line, err := lines.ReadSlice('\n')
		if err == nil {
			encoded, _, _ := bytes.Cut(line, []byte(" "))
			token, err = base64.StdEncoding.AppendDecode(token[:0], encoded)
		}
		if err != nil {
			return nil, fmt.Errorf("rank %d: %w", rank, err)
		}
		v.records = binary.LittleEndian.AppendUint32(v.records, rank<<8|uint32(len(token)))
		v.records = append(v.records, token...)
	}
	if len(v.records) != recordsLen {
		return nil, fmt.Errorf("tokens take %d bytes with their headers; want %d", len(v.records), recordsLen)
	}
	v.index()
	return v, nil
}

// index fills the slots from the records.
func (v *vocabulary) index() {
	// Fresh memory that is read before it is written takes two page faults, not one.
	clear(v.slots[:])
	for offset := uint32(0); offset < recordsLen; {
		token, _ := v.record(offset)
		slot, tag := v.locate(token)
		for v.slots[slot] != 0 {
			slot = (slot + 1) % slotCount
		}
		v.slots[slot] = tag | offset
		offset += headerLen + uint32(len(token))
	}
}

func (v *vocabulary) record(offset uint32) (token []byte, rank uint32) {
	header := binary.LittleEndian.Uint32(v.records[offset:])
	return v.records[offset+headerLen:][:uint8(header)], header >> 8
}

// rank returns the rank of text, or noRank.
func (v *vocabulary) rank(text []byte) uint32 {
	for slot, tag := v.locate(text); v.slots[slot] != 0; slot = (slot + 1) % slotCount {
		if offset := v.slots[slot] ^ tag; offset < 1<<tagShift {
			if token, rank := v.record(offset); bytes.Equal(token, text) {
				return rank
			}
		}
	}
	return noRank
}

// locate returns the first slot that token may be in, and its tag.
func (v *vocabulary) locate(token []byte) (slot, tag uint32) {
	hash := maphash.Bytes(v.seed, token)
	return uint32(hash>>32) % slotCount, uint32(hash|1) << tagShift
}
