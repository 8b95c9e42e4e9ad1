package advise

import (
	"errors"
	"fmt"

	"github.com/jevbench/jevbench/internal/adviser"
	"github.com/jevbench/jevbench/internal/lineup"
	"github.com/jevbench/jevbench/internal/scan"
	"github.com/jevbench/jevbench/internal/service"
	"github.com/jevbench/jevbench/internal/textfile"
)

// Config is the settings of compact-adviser.
type Config struct {
	// Profile and Wording are paths, or empty for the defaults.
	Profile          string `json:"profile"`
	Wording          string `json:"wording"`
	MinContextTokens int    `json:"min_context_tokens"`
	// Window is the size at which the host would compact, and Budget the person's own limit, or 0.
	Window int `json:"window"`
	Budget int `json:"context_budget"`
}

// Open returns the adviser with these settings, and the scanner's one asker.
func (c Config) Open(s *scan.Scanner) (*adviser.Adviser, *service.Asker, error) {
	a := adviser.New()
	a.MinContextTokens = c.MinContextTokens
	a.Secrets = s.Services.JevKeys()
	if c.Wording != "" {
		wording, err := lineup.ReadWording(a.Wording, s.Files.Locate(c.Wording))
		if err != nil {
			return nil, nil, fmt.Errorf("the adviser's wording: %w", err)
		}
		a.Wording = wording
	}
	if c.Profile != "" {
		data, err := textfile.Read(c.Profile)
		if err != nil {
			return nil, nil, err
		}
		if err := a.SetProfile(data); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", c.Profile, err)
		}
	}
	askers, err := s.Services.OpenAskers(s.Config.Askers)
	if err != nil {
		return nil, nil, err
	}
	if len(askers) > 1 {
		return nil, nil, errors.New("the adviser takes one asker")
	}
	return a, askers[0], nil
}
