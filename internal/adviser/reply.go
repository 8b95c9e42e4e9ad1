package adviser

import (
	"math"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"

	"github.com/jevbench/jevbench/internal/jstext"
)

type answer struct {
	Type          string      `json:"type"`
	Choice        string      `json:"choice"`
	Confidence    *float64    `json:"confidence"`
	Probabilities jstext.JSON `json:"probabilities"`
}

// parseReply checks a reply as the plugin does, which is more strictly than the API promises.
func parseReply(body []byte) (Judgement, error) {
	var reply struct {
		Model *string `json:"model"`
		Usage struct {
			Input  *uint `json:"input_tokens"`
			Output *uint `json:"output_tokens"`
		} `json:"usage"`
		Answers map[string]answer `json:"answers"`
	}
	if json.Unmarshal(body, &reply) != nil {
		return Judgement{}, errBadReply
	}
	hasModel := reply.Model != nil && jstext.Len(*reply.Model) <= 100
	hasUsage := reply.Usage.Input != nil && reply.Usage.Output != nil
	done, shape := questionOptions[0], questionOptions[1]
	finished, hasDone := reply.Answers[done.key].first(done.options)
	handsOn, hasShape := reply.Answers[shape.key].first(shape.options)
	if !hasModel || !hasUsage || !hasDone || !hasShape {
		return Judgement{}, errBadReply
	}
	return Judgement{finished, handsOn}, nil
}

// first returns the probability of the first option.
func (a answer) first(options []string) (p float64, valid bool) {
	if a.Type != "choice" || a.Confidence == nil || !isShare(*a.Confidence) {
		return 0, false
	}
	given := map[string]float64{}
	var sum, highest float64
	for _, member := range jstext.Members(string(a.Probabilities)) {
		p, err := strconv.ParseFloat(member.Value, 64)
		if err != nil || !isShare(p) || !slices.Contains(options, member.Key) {
			return 0, false
		}
		given[member.Key] = p
		sum += p
		highest = max(highest, p)
	}
	return given[options[0]], len(given) == len(options) && math.Abs(sum-1) <= 0.01 && given[a.Choice] == highest
}

func isShare(x float64) bool { return 0 <= x && x <= 1 }
