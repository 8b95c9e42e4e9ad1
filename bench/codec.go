package bench

import (
	"encoding/binary"
	"math/bits"
	"strings"

	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/risk"
	"github.com/jevbench/jevbench/strategy"
)

// A codec appends fields to out or, if that is nil, reads them from in. One list of fields thus serves both ways.
type codec struct {
	out []byte
	in  string
}

// The letters that grades and readings may have.
const (
	gradeLetters   = string(recall.Kept) + string(recall.Recoverable) + string(recall.Lost)
	readingLetters = string(recall.Right) + string(recall.Wrong) + string(recall.Abstained) + string(recall.NotAsked)
)

func (c *codec) head(r *Record) {
	c.timing(&r.Timing)
	codeText(c, &r.Outcome)
	codeNumbers(c, &r.Output.Messages, &r.Output.Chars, &r.Output.Tokens)
	c.flag(&r.KeepsFloor)
	codeLetters(c, &r.Grades, gradeLetters)
}

func (c *codec) record(r *Record) {
	c.head(r)
	c.flag(&r.ReaderFailed)
	codeLetters(c, &r.Readings, readingLetters)
	c.risks(&r.Risks)
	if e := codeOptional(c, &r.Engine); e != nil {
		codeNumbers(c, &e.MessagesBefore, &e.MessagesAfter, &e.CharsBefore, &e.CharsAfter,
			&e.Calls, &e.Kept, &e.ResultsDropped, &e.CallsDropped, &e.Pinned, &e.StateTokens, &e.Requests)
		codeText(c, &e.StateStage)
	}
}

func (c *codec) timing(t *strategy.Timing) {
	timed := *t != strategy.Timing{}
	if c.flag(&timed); !timed {
		return
	}
	codeNumbers(c, &t.Local)
	if waited := codeOptional(c, &t.Asker); waited != nil {
		codeNumbers(c, waited)
	}
}

// withTiming gives a packed record a packed timing, unless it has one. A record starts with its timing, and none is one 0.
func withTiming(record, timing []byte) (_ []byte, ok bool) {
	return append(timing, record[1:]...), record[0] == 0
}

// risks codes which flags fired, as bits, and then their figures.
func (c *codec) risks(counts *risk.Counts) {
	var fired int64
	for i, flag := range risk.Flags {
		if (*counts)[flag.Name] != 0 {
			fired |= 1 << i
		}
	}
	if codeNumbers(c, &fired); fired != 0 && *counts == nil {
		*counts = risk.Counts{}
	}
	for ; fired != 0; fired &= fired - 1 {
		name := risk.Flags[bits.TrailingZeros64(uint64(fired))].Name
		n := (*counts)[name]
		codeNumbers(c, &n)
		(*counts)[name] = n
	}
}

func (c *codec) flag(set *bool) {
	n := 0
	if *set {
		n = 1
	}
	codeNumbers(c, &n)
	*set = n == 1
}

func codeNumbers[T ~int | ~int64](c *codec, numbers ...*T) {
	for _, n := range numbers {
		if c.out != nil {
			c.out = binary.AppendVarint(c.out, int64(*n))
		} else {
			value, size := binary.Varint([]byte(c.in[:min(len(c.in), binary.MaxVarintLen64)]))
			*n, c.in = T(value), c.in[size:]
		}
	}
}

func codeText[T ~string](c *codec, text *T) {
	length := len(*text)
	if codeNumbers(c, &length); c.out != nil {
		c.out = append(c.out, *text...)
	} else {
		*text, c.in = T(c.in[:length]), c.in[length:]
	}
}

// codeLetters gives two bits to each letter of a text, which has only those of alphabet.
func codeLetters[T ~string](c *codec, text *T, alphabet string) {
	length := len(*text)
	if codeNumbers(c, &length); c.out != nil {
		for i := range length {
			if i%4 == 0 {
				c.out = append(c.out, 0)
			}
			c.out[len(c.out)-1] |= byte(strings.IndexByte(alphabet, (*text)[i])) << (i % 4 * 2)
		}
		return
	}
	letters := make([]byte, length)
	for i := range letters {
		letters[i] = alphabet[c.in[i/4]>>(i%4*2)&3]
	}
	*text, c.in = T(letters), c.in[(length+3)/4:]
}

// codeOptional codes whether there is a value, and returns it for its fields to be coded.
func codeOptional[T any](c *codec, value **T) *T {
	present := *value != nil
	if c.flag(&present); present && *value == nil {
		*value = new(T)
	}
	return *value
}
