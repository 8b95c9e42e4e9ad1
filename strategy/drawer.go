package strategy

import (
	"context"
	"slices"

	"github.com/jevbench/jevbench/transcript"
)

var drawerNote = transcript.Message{
	Role: transcript.User, Origin: transcript.Host, Text: "[tool calls that were removed or cut are filed whole under .drawer; see its INDEX.md]",
}

// WithDrawer gives any strategy the recovery that jev-compaction-plus has: each call
// that it removes or cuts is taken to be filed, and one note at the end says where.
func WithDrawer(s Strategy) Strategy {
	return Func(func(ctx context.Context, past *Past) (*Result, error) {
		result, err := s.Compact(ctx, past)
		if err != nil || result.Outcome == Infeasible {
			return result, err
		}
		filed := *result
		c := past.Compare(result.Kept())
		for i, call := range past.Calls {
			if !c.KeptWhole(i) {
				filed.Drawer = append(filed.Drawer, call)
			}
		}
		if len(filed.Drawer) > 0 {
			filed.Messages = append(slices.Clip(result.Messages), drawerNote)
		}
		return &filed, nil
	})
}
