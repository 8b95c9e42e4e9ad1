package stub

import (
	"github.com/jevbench/jevbench/internal/jevjson"
	"github.com/jevbench/jevbench/jev"
)

// Oversized counts the requests that a [Server] would refuse as too large. They must share one state.
func Oversized(requests []*jev.Request) (n int) {
	if len(requests) == 0 || surelyFit(requests) {
		return 0
	}
	for _, request := range requests {
		if _, fits := count(request, false); !fits {
			n++
		}
	}
	return n
}

// surelyFit is a quick test that passes most requests. No JSON is charged more tokens
// than it has bytes, so it counts only as much of the state as it must, and none of the questions.
func surelyFit(requests []*jev.Request) bool {
	room := maxWithOne
	var text []byte
	for _, request := range requests {
		all := 0
		for i := range request.Questions {
			text = jevjson.AppendQuestion(text[:0], &request.Questions[i])
			most := perQuestion + len(text)
			all += most
			room = min(room, maxWithOne-most, maxWithAll-all)
		}
	}
	for tokens, bytesLeft := range runningTokens(requests[0].State) {
		if perRequest+tokens+bytesLeft <= room {
			return true
		}
	}
	return false
}
