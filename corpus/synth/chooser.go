package synth

import (
	"math/bits"
	"math/rand/v2"
)

// A chooser makes every random choice, in integers only: floating point may round
// differently from one processor to the next.
type chooser struct{ *rand.Rand }

// between includes both ends.
func (c chooser) between(least, most int) int { return least + c.IntN(most-least+1) }

func (c chooser) chance(percent int) bool { return c.IntN(100) < percent }

// heavyTailed has a median of about twice least, and reaches most now and then.
func (c chooser) heavyTailed(least, most int) int {
	const grain = 16
	return grain * least * most / c.between(grain*least, grain*most)
}

// chars returns n characters of an ASCII alphabet.
func (c chooser) chars(alphabet string, n int) string {
	out := make([]byte, n)
	var random, digit uint64
	for i := range out {
		if i%8 == 0 { // One draw has bits enough for eight characters.
			random = c.Uint64()
		}
		digit, random = bits.Mul64(random, uint64(len(alphabet)))
		out[i] = alphabet[digit]
	}
	return string(out)
}

// spread returns a place in the i-th of n equal parts of 0 to size-1.
func (c chooser) spread(i, n, size int) int {
	return int((int64(i)*int64(size) + int64(c.IntN(size))) / int64(n))
}

func pick[T any](c chooser, items []T) T { return items[c.IntN(len(items))] }

// pickEarlier picks from a history whose newest item is last. Half the time all items
// are equally likely, and otherwise all orders of magnitude of age are, so that
// neither keeping the newest nor keeping the oldest is the right answer.
func pickEarlier[T any](c chooser, history []T) T {
	reach := len(history)
	if c.chance(50) {
		reach = min(reach, 2<<c.IntN(bits.Len(uint(reach))))
	}
	return pick(c, history[len(history)-reach:])
}
