package synth

import (
	"math/bits"
	"math/rand/v2"
)

// dice make every random choice, in integers only: floating point may round
// differently from one processor to the next.
type dice struct{ *rand.Rand }

// between includes both ends.
func (d dice) between(least, most int) int { return least + d.IntN(most-least+1) }

func (d dice) chance(percent int) bool { return d.IntN(100) < percent }

// heavyTailed has a median of about twice least, and reaches most now and then.
func (d dice) heavyTailed(least, most int) int {
	const grain = 16
	return grain * least * most / d.between(grain*least, grain*most)
}

// chars returns n characters of an ASCII alphabet.
func (d dice) chars(alphabet string, n int) string {
	out := make([]byte, n)
	var random, digit uint64
	for i := range out {
		if i%8 == 0 { // One draw has bits enough for eight characters.
			random = d.Uint64()
		}
		digit, random = bits.Mul64(random, uint64(len(alphabet)))
		out[i] = alphabet[digit]
	}
	return string(out)
}

// spread returns a place in the i-th of n equal parts of 0 to size-1.
func (d dice) spread(i, n, size int) int {
	return int((int64(i)*int64(size) + int64(d.IntN(size))) / int64(n))
}

func pick[T any](d dice, items []T) T { return items[d.IntN(len(items))] }

// recall picks from a history whose newest item is last. Half the time all items
// are equally likely, and otherwise all orders of magnitude of age are, so that
// neither keeping the newest nor keeping the oldest is the right answer.
func recall[T any](d dice, history []T) T {
	reach := len(history)
	if d.chance(50) {
		reach = min(reach, 2<<d.IntN(bits.Len(uint(reach))))
	}
	return pick(d, history[len(history)-reach:])
}
