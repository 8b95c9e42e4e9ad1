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

// ParseReply checks a reply as the plugin does, which is more strictly than the API promises.
func ParseReply(body []byte) (Judgement, error) {
	var reply struct {
		Model *string `json:"model"`
		Usage struct {
			Input  *uint `json:"input_tokens"`
			Output *uint `json:"output_tokens"`
		} `json:"usage"`
		Answers map[string]answer `json:"answers"`
	}
	if json.Unmarshal(body, &reply) != nil || reply.Model == nil || jstext.Len(*reply.Model) > 100 || reply.Usage.Input == nil || reply.Usage.Output == nil {
		return Judgement{}, ErrBadReply
	}
	var firsts [2]float64
	for i, q := range questionOptions {
		var valid bool
		if firsts[i], valid = reply.Answers[q.key].first(q.options); !valid {
			return Judgement{}, ErrBadReply
		}
	}
	return Judgement{firsts[0], firsts[1]}, nil
}

// first returns the probability of the first option.
func (a answer) first(options []string) (p float64, valid bool) {
	given, sum, most := map[string]float64{}, 0.0, 0.0
	for _, member := range jstext.Members(string(a.Probabilities)) {
		p, err := strconv.ParseFloat(member.Value, 64)
		if err != nil || !isShare(p) || !slices.Contains(options, member.Key) {
			return 0, false
		}
		given[member.Key], sum, most = p, sum+p, max(most, p)
	}
	return given[options[0]], a.Type == "choice" && a.Confidence != nil && isShare(*a.Confidence) &&
		len(given) == len(options) && math.Abs(sum-1) <= 0.01 && given[a.Choice] == most
}

func isShare(x float64) bool { return 0 <= x && x <= 1 }
