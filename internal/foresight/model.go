package foresight

import (
	_ "embed"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/textfile"
	"github.com/jevbench/jevbench/strategy"
)

// ModelVersion is the version of the file of weights, and of the features that they are for.
const ModelVersion = 2

// A Model has the networks that make a forecast. It holds no text.
type Model struct {
	Version int `json:"jevbench_foresight,omitzero"`
	// TrainedOn has the ids of the transcripts that it learned from.
	TrainedOn []string `json:"trained_on,omitempty"`
	// Names and Lines give the chance that an item is needed.
	Names Network `json:"names"`
	Lines Network `json:"lines"`
	// Folds stand in for the model on the transcripts that it learned from.
	Folds []Fold `json:"folds,omitempty"`
}

// A Fold is a model that was trained without some transcripts, and without any other of their owners.
type Fold struct {
	HeldOut []string `json:"held_out"`
	Model   *Model   `json:"model"`
}

// For returns the model with which to measure a transcript: the fold that has not seen it, if there is one, or else m.
func (m *Model) For(transcriptID string) *Model {
	for _, fold := range m.Folds {
		if slices.Contains(fold.HeldOut, transcriptID) {
			return fold.Model
		}
	}
	return m
}

// Seen returns the ids of the transcripts that the model has learned from, and has no fold for.
func (m *Model) Seen() []string {
	return list.Filter(m.TrainedOn, func(id string) bool { return m.For(id) == m })
}

// A Network has one hidden layer of rectified units.
type Network struct {
	Units [12]Unit `json:"units"`
	Bias  float32  `json:"bias"`
}

// A Unit is one of the hidden layer.
type Unit struct {
	In   Features `json:"in"`
	Bias float32  `json:"bias"`
	Out  float32  `json:"out"`
}

//go:embed weights.json
var embedded []byte

// Default returns the model that was trained on the public corpus.
var Default = sync.OnceValue(func() *Model {
	model, err := ParseModel(embedded)
	if err != nil {
		panic(err) // The weights are part of the program.
	}
	return model
})

// ParseModel reads a file that foresight-train wrote.
func ParseModel(data []byte) (*Model, error) {
	model := &Model{}
	if err := json.Unmarshal(data, model, json.WithUnmarshalers(json.UnmarshalFromFunc(readWeights))); err != nil {
		return nil, textfile.Describe(err)
	}
	isBroken := func(f Fold) bool { return !f.Model.isWhole() }
	if model.Version < 1 || model.Version > ModelVersion || !model.isWhole() || slices.ContainsFunc(model.Folds, isBroken) {
		return nil, fmt.Errorf("these are not weights of version 1 to %d, which foresight-train writes", ModelVersion)
	}
	return model, nil
}

func (m *Model) isWhole() bool { return m != nil && m.Names != Network{} && m.Lines != Network{} }

// readWeights reads those of one unit. Version 1 has none for the last features, which then count for nothing.
func readWeights(dec *jsontext.Decoder, into *Features) error {
	const inVersion1 = 32
	var weights []float32
	if err := json.UnmarshalDecode(dec, &weights); err != nil {
		return err
	}
	if len(weights) != len(into) && len(weights) != inVersion1 {
		return fmt.Errorf("a unit has %d weights; want %d", len(weights), len(into))
	}
	copy(into[:], weights)
	return nil
}

// activation wraps each product in float32, so that no processor fuses it with the sum and rounds differently.
func (u *Unit) activation(x *Features) float32 {
	var a, b, c, d float32
	a = u.Bias
	for i := 0; i < len(x); i += 4 {
		a += float32(u.In[i] * x[i])
		b += float32(u.In[i+1] * x[i+1])
		c += float32(u.In[i+2] * x[i+2])
		d += float32(u.In[i+3] * x[i+3])
	}
	return max(a+b+(c+d), 0)
}

// Chance returns the probability that an item with these features is needed.
func (n *Network) Chance(x *Features) float32 {
	bits := n.Bias
	for i := range n.Units {
		bits += float32(n.Units[i].Out * n.Units[i].activation(x))
	}
	// The inverse of the logarithm in scale gives the odds.
	odds := math.Float32frombits(uint32(int32(min(max(bits, -40), 40)*(1<<23)) + 127<<23))
	return odds / (1 + odds)
}

// lineWorth is that of a needed line, where a name's is 1. Names are so much shorter that they would otherwise crowd lines out.
const lineWorth = 1.5

// Forecast estimates the chance that each item of a past is needed.
func (m *Model) Forecast(past *strategy.Past) *Forecast {
	u := NewUsage(past)
	f := &Forecast{u, make([]float32, len(u.items))}
	for _, n := range u.Present {
		features := u.Features(n)
		if u.IsLine(n) {
			f.Worth[n] = lineWorth * m.Lines.Chance(&features)
		} else {
			f.Worth[n] = m.Names.Chance(&features) + valuePrior*flag(u.isLoneValue(n))
		}
	}
	return f
}
