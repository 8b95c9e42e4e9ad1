package logformat_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// A randomChat writes changes to a log, and makes them in a plain list as the host's own loader would.
type randomChat struct {
	random  *rand.Rand
	records []string
	ids     []string
	texts   map[string]string
	// sent has the list at each reply, by the size that the reply was given.
	sent map[int]string
}

func (c *randomChat) context() string {
	var texts []string
	for _, id := range c.ids {
		texts = append(texts, c.texts[id])
	}
	return strings.Join(texts, " ")
}

func (c *randomChat) add(text string, record func(id string) string) {
	id := strconv.Itoa(len(c.records))
	c.records = append(c.records, record(id))
	c.ids = append(c.ids, id)
	c.texts[id] = text
}

func (c *randomChat) prompt(text string) {
	c.add(text, func(id string) string { return geminiPrompt(id, text) })
}

func (c *randomChat) patch(member string, ids []string) {
	c.records = append(c.records, fmt.Sprintf(`{"$patch":{%q:["%s"]}}`, member, strings.Join(ids, `","`)))
}

func (c *randomChat) change() {
	// Few texts, so that different messages are often alike.
	text := "t" + strconv.Itoa(c.random.IntN(4))
	at := c.random.IntN(max(len(c.ids), 1))
	switch choice := c.random.IntN(12); {
	case choice < 3 || len(c.ids) == 0:
		c.prompt(text)
	case choice < 7:
		size := len(c.records) + 1
		c.sent[size] = c.context()
		c.add(text, func(id string) string { return geminiReply(id, text, size) })
	case choice == 7:
		c.records = append(c.records, fmt.Sprintf(`{"$patch":{"id":%q,"content":%q}}`, c.ids[at], text))
		c.texts[c.ids[at]] = text
	case choice == 8:
		c.patch("removeIds", c.ids[at:at+1])
		c.ids = slices.Delete(c.ids, at, at+1)
	case choice == 9:
		c.records = append(c.records, fmt.Sprintf(`{"$rewindTo":%q}`, c.ids[at]))
		c.ids = c.ids[:at]
	case choice == 10:
		c.prompt(text)
		last := len(c.ids) - 1
		c.ids = slices.Insert(c.ids[:last:last], at, c.ids[last])
		c.patch("orderIds", c.ids)
	default:
		old := slices.Clone(c.ids)
		c.prompt("<state_snapshot>" + text + "</state_snapshot>")
		for _, id := range old[at:] {
			c.prompt(c.texts[id])
		}
		c.patch("removeIds", old)
		c.ids = c.ids[len(old):]
	}
}

func TestGeminiFollowsRandomChanges(t *testing.T) {
	requests := 0
	for seed := range uint64(500) {
		chat := &randomChat{random: rand.New(rand.NewPCG(seed, 0)), texts: map[string]string{}, sent: map[int]string{}}
		for range 25 {
			chat.change()
		}
		chat.prompt("end")
		log := strings.Join(chat.records, "\n")
		session := geminiLog(t, log).Sessions()[0]
		contexts := sketchRequests(session)
		require.Equal(t, chat.context(), contexts[len(contexts)-1], log)
		for _, stretch := range session.Stretches {
			for _, request := range stretch.Requests {
				require.Equal(t, chat.sent[request.Tokens], sketch(stretch.Context(request.At)), "size %d in\n%s", request.Tokens, log)
				requests++
			}
		}
	}
	require.Greater(t, requests, 1000)
}
