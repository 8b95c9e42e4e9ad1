package adviser

import (
	"errors"
	"math"

	"github.com/go-json-experiment/json"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/textfile"
)

// A Profile turns a judgement into a hint.
type Profile struct {
	// coordinationWeight is how much of the score depends on the work being hands-on.
	coordinationWeight float64
	// floors give the lowest score that earns a hint at some usages. Between them it is interpolated.
	floors []floorAt
}

type floorAt struct{ usage, floor float64 }

func defaultProfile() Profile { return Profile{0.5, []floorAt{{0.1, 0.9}, {0.9, 0.5}}} }

// Score combines the two probabilities of a judgement into one, from 0 to 1.
func (p *Profile) Score(j Judgement) float64 {
	// The conversions keep a CPU from fusing a product with the sum.
	return j.Finished * ((1 - p.coordinationWeight) + float64(p.coordinationWeight*j.HandsOn))
}

// floor returns the lowest score that earns a hint at a usage.
func (p *Profile) floor(usage float64) float64 {
	left := p.floors[0]
	if usage <= left.usage {
		return left.floor
	}
	for _, right := range p.floors[1:] {
		if usage <= right.usage {
			along := (usage - left.usage) / (right.usage - left.usage)
			floor := left.floor - float64((left.floor-right.floor)*along)
			return math.Round(floor*1000) / 1000
		}
		left = right
	}
	return left.floor
}

// Qualifies reports whether a judgement earns a hint.
func (p *Profile) Qualifies(j Judgement, usage float64) bool { return p.Score(j) >= p.floor(usage) }

// Usage returns how full the context is: tokens over the size at which the host compacts, or over the user's budget if that is smaller.
// A limit or budget of 0 is unknown. If both are, the usage is 0.
func Usage(tokens, limit, budget int) float64 {
	if budget > 0 && (limit <= 0 || budget < limit) {
		limit = budget
	}
	if limit <= 0 {
		return 0
	}
	return float64(tokens) / float64(limit)
}

// SetProfile reads a judge profile. The plugin turns advice off for one that is invalid; here that is an error.
func (a *Adviser) SetProfile(data []byte) error {
	var file struct {
		Version   float64      `json:"version"`
		Weight    *float64     `json:"coordinationWeight"`
		Floors    [][2]float64 `json:"floors"`
		Questions jstext.JSON  `json:"questions"`
	}
	if jstext.IsBlank(string(data)) {
		return nil
	}
	err := json.Unmarshal(data, &file, json.RejectUnknownMembers(true))
	var floors []floorAt
	for _, pair := range file.Floors {
		floors = append(floors, floorAt{pair[0], pair[1]})
	}
	switch {
	case len(data) > 4096:
		return errors.New("a profile may have 4,096 bytes")
	case err != nil:
		return textfile.Describe(err)
	case file.Version != 1 || file.Weight == nil || !isShare(*file.Weight):
		return errors.New(`a profile needs "version": 1, and a "coordinationWeight" from 0 to 1`)
	case !areFloors(floors):
		return errors.New(`"floors" must be 1 to 8 pairs of usage and floor, from 0 to 1, with usage rising and the floor never`)
	}
	a.Profile = Profile{*file.Weight, floors}
	if file.Questions == "" {
		return nil
	}
	return a.setQuestions(file.Questions)
}

func areFloors(points []floorAt) bool {
	for i, point := range points {
		inOrder := i == 0 || point.usage > points[i-1].usage && point.floor <= points[i-1].floor
		if !inOrder || !isShare(point.usage) || !isShare(point.floor) {
			return false
		}
	}
	return 1 <= len(points) && len(points) <= 8
}

func (a *Adviser) setQuestions(text jstext.JSON) (err error) {
	var questions map[string]struct {
		Type         string            `json:"type"`
		Instructions string            `json:"instructions"`
		Criteria     map[string]string `json:"criteria"`
	}
	whole := json.Unmarshal([]byte(text), &questions) == nil
	for _, want := range questionOptions {
		q := questions[want.key]
		whole = whole && q.Type == "choice" && q.Instructions != ""
		for _, option := range want.options {
			whole = whole && q.Criteria[option] != ""
		}
	}
	if !whole {
		return errors.New(`"questions" must have "done" and "shape", each a choice with instructions and all three criteria`)
	}
	a.Wording, err = a.Wording.With([]byte(`{"questions":` + text + "}"))
	return err
}
