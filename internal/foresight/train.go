package foresight

import (
	"math"
	"math/rand/v2"
)

// An Example is one item of one past, with whether it turned out to be needed.
type Example struct {
	Features Features
	Needed   bool
	Weight   float32
}

// Examples have every item that was needed, and one in [OneNameIn] or [OneLineIn] of the others.
type Examples struct {
	Names, Lines []*Example
}

// Few items are needed, so training takes only a sample of the rest. Each rate is a power of two.
const (
	OneNameIn          = 1 << nameBits
	OneLineIn          = 1 << lineBits
	nameBits, lineBits = 4, 5
)

// Add appends the examples of more.
func (e *Examples) Add(more Examples) {
	e.Names = append(e.Names, more.Names...)
	e.Lines = append(e.Lines, more.Lines...)
}

// Train fits a model, and shuffles the examples. The same examples and seed give the same weights.
func Train(examples Examples, seed uint64) *Model {
	m := &Model{Names: fit(examples.Names, seed), Lines: fit(examples.Lines, seed)}
	// The sample makes the odds too high by its rate.
	m.Names.Bias -= nameBits
	m.Lines.Bias -= lineBits
	m.Names.round()
	m.Lines.round()
	return m
}

// fit minimises the weighted log loss by stochastic gradient descent.
func fit(examples []*Example, seed uint64) Network {
	const epochs, firstRate, decay = 8, 0.05, 0.0001
	random := rand.New(rand.NewPCG(seed, 1))
	n := Network{Bias: -3}
	for u := range n.Units {
		n.Units[u].Bias = 0.3
		n.Units[u].Out = 0.5 - float32(u%2) // Half of the units start by raising the chance, and half by lowering it.
		for i := range n.Units[u].In {
			n.Units[u].In[i] = float32(random.NormFloat64()) / 5
		}
	}
	for epoch := range epochs {
		random.Shuffle(len(examples), func(i, j int) { examples[i], examples[j] = examples[j], examples[i] })
		for i, e := range examples {
			rate := firstRate * (1 - (float32(epoch)+float32(i)/float32(len(examples)))/float32(epochs))
			n.step(&e.Features, rate*e.Weight*(n.Chance(&e.Features)-flag(e.Needed)), 1-rate*decay)
		}
	}
	return n
}

func (n *Network) step(x *Features, gradient, shrink float32) {
	n.Bias -= gradient
	for u := range n.Units {
		unit := &n.Units[u]
		activation := unit.activation(x)
		back := gradient * unit.Out * flag(activation > 0)
		unit.Out = unit.Out*shrink - gradient*activation
		unit.Bias -= back
		for i := range x {
			unit.In[i] = unit.In[i]*shrink - back*x[i]
		}
	}
}

// round keeps three decimals, which makes the file small.
func (n *Network) round() {
	round := func(x *float32) { *x = float32(math.Round(float64(*x)*1000) / 1000) }
	round(&n.Bias)
	for u := range n.Units {
		unit := &n.Units[u]
		round(&unit.Bias)
		round(&unit.Out)
		for i := range unit.In {
			round(&unit.In[i])
		}
	}
}
