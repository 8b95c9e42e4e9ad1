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
	// CoordinationWeight is how much of the score hangs on the work being hands-on.
	CoordinationWeight float64
	// Floors are points of usage and floor, between which the floor slides.
	Floors [][2]float64
}

// DefaultProfile returns the plugin's.
func DefaultProfile() Profile { return Profile{0.5, [][2]float64{{0.1, 0.9}, {0.9, 0.5}}} }

// Score is compared with the floor.
func (p *Profile) Score(j Judgement) float64 {
	// The conversions keep a CPU from fusing a product with the sum.
	return j.Finished * ((1 - p.CoordinationWeight) + float64(p.CoordinationWeight*j.HandsOn))
}

// Floor returns the least score that hints, when the context is so full. Unknown usage is 0.
func (p *Profile) Floor(usage float64) float64 {
	if usage <= p.Floors[0][0] {
		return p.Floors[0][1]
	}
	for i, right := range p.Floors[1:] {
		if left := p.Floors[i]; usage <= right[0] {
			floor := left[1] - float64((left[1]-right[1])*((usage-left[0])/(right[0]-left[0])))
			return math.Round(floor*1000) / 1000
		}
	}
	return p.Floors[len(p.Floors)-1][1]
}

// Qualifies reports whether a judgement earns a hint.
func (p *Profile) Qualifies(j Judgement, usage float64) bool { return p.Score(j) >= p.Floor(usage) }

// Usage is tokens over the size at which the host compacts or, if that is smaller, the person's budget. 0 is unknown throughout.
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
	switch err := json.Unmarshal(data, &file, json.RejectUnknownMembers(true)); {
	case len(data) > 4096:
		return errors.New("a profile may have 4,096 bytes")
	case err != nil:
		return textfile.Describe(err)
	case file.Version != 1 || file.Weight == nil || !isShare(*file.Weight):
		return errors.New(`a profile needs "version": 1, and a "coordinationWeight" from 0 to 1`)
	case !areFloors(file.Floors):
		return errors.New(`"floors" must be 1 to 8 pairs of usage and floor, from 0 to 1, with usage rising and the floor never`)
	}
	a.Profile = Profile{*file.Weight, file.Floors}
	if file.Questions == "" {
		return nil
	}
	return a.setQuestions(file.Questions)
}

func areFloors(points [][2]float64) bool {
	for i, point := range points {
		if !isShare(point[0]) || !isShare(point[1]) || i > 0 && (point[0] <= points[i-1][0] || point[1] > points[i-1][1]) {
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
