package foresight

import (
	_ "embed"
	"fmt"
	"math"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/jevbench/jevbench/internal/textfile"
	"github.com/jevbench/jevbench/strategy"
)

// ModelVersion is the version of the file of weights, and of the features that they are for.
const ModelVersion = 1

// A Model has a network for names and one for lines. It holds no text.
type Model struct {
	Version int `json:"jevbench_foresight"`
	// TrainedOn has the ids of the transcripts that it learned from.
	TrainedOn []string `json:"trained_on"`
	Names     Network  `json:"names"`
	Lines     Network  `json:"lines"`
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
	if err := json.Unmarshal(data, model); err != nil {
		return nil, textfile.Describe(err)
	}
	if model.Version != ModelVersion || model.Names == (Network{}) || model.Lines == (Network{}) {
		return nil, fmt.Errorf("these are not weights of version %d, which foresight-train writes", ModelVersion)
	}
	return model, nil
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

// Plan estimates the chance that each item at risk in a past is needed.
func (m *Model) Plan(past *strategy.Past) *Plan {
	u := NewUsage(past)
	chances := make(Chances, len(u.items))
	for _, n := range u.AtRisk {
		network := &m.Names
		if u.IsLine(n) {
			network = &m.Lines
		}
		features := u.Features(n)
		chances[n] = network.Chance(&features)
	}
	return u.Plan(chances)
}
