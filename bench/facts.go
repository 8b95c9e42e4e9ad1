package bench

import (
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/internal/recall"
)

// Facts are those of one case, in the order of its grades. A run has millions, so they are
// held as numbers, which the collector need not follow. In JSON they are an array of traits.
type Facts struct {
	// numbers index known, which the cases of a run share.
	known   []*recall.Traits
	numbers []uint32
}

// Len returns the number of facts.
func (f *Facts) Len() int { return len(f.numbers) }

func (f *Facts) at(i int) *recall.Traits { return f.known[f.numbers[i]] }

// All returns the traits of each fact. They are shared, and must not be changed.
func (f *Facts) All() []*recall.Traits {
	all := make([]*recall.Traits, f.Len())
	for i := range all {
		all[i] = f.at(i)
	}
	return all
}

// MarshalJSONTo writes the traits.
func (f *Facts) MarshalJSONTo(enc *jsontext.Encoder) error { return json.MarshalEncode(enc, f.All()) }

// UnmarshalJSONFrom reads the traits.
func (f *Facts) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	var all []*recall.Traits
	err := json.UnmarshalDecode(dec, &all)
	*f = factsOf(all)
	return err
}

// factsOf returns facts that share nothing yet.
func factsOf(all []*recall.Traits) Facts {
	numbers := make([]uint32, len(all))
	for i := range numbers {
		numbers[i] = uint32(i)
	}
	return Facts{all, numbers}
}

// A traitsPool lets the facts of a run share equal traits. It is safe for concurrent use.
type traitsPool struct {
	mu      sync.Mutex
	known   []*recall.Traits
	numbers map[recall.Traits]uint32
}

func (p *traitsPool) share(facts *Facts) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.numbers == nil {
		p.numbers = map[recall.Traits]uint32{}
	}
	for i := range facts.numbers {
		traits := facts.at(i)
		number, known := p.numbers[*traits]
		if !known {
			number = uint32(len(p.known))
			p.numbers[*traits], p.known = number, append(p.known, new(*traits))
		}
		facts.numbers[i] = number
	}
	facts.known = p.known
}
