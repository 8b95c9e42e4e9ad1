package bench

import (
	"context"
	"sync"

	"github.com/jevbench/jevbench/jev"
)

// A listener keeps the scores that an asker gives in one trial.
type listener struct {
	mu     sync.Mutex
	scores map[heard]float64
}

type heard struct {
	callID      string
	wholeResult bool
}

func (l *listener) to(asker jev.Asker) jev.Asker {
	return jev.AskerFunc(func(ctx context.Context, request *jev.Request) (*jev.Reply, error) {
		reply, err := asker.Ask(ctx, request)
		if err != nil {
			return nil, err
		}
		l.mu.Lock()
		defer l.mu.Unlock()
		for _, q := range request.Questions {
			if score, answered := reply.Answers[q.Key]; answered && q.About.Tool != "" {
				l.scores[heard{q.About.CallID, q.About.WholeResult}] = score
			}
		}
		return reply, nil
	})
}
