package risk

import "slices"

// Places holds, for each flag that fired, the message of each finding, in rising order. Messages count from 1 within the past,
// and 0 stands for a finding with no one place. Unlike a line, such a number stays the same however the file is laid out.
type Places map[string][]int

// Locate returns the places of findings.
func Locate(findings []Finding) Places {
	places := Places{}
	for _, finding := range findings {
		places[finding.Flag.Name] = append(places[finding.Flag.Name], finding.Message+1)
	}
	for _, messages := range places {
		slices.Sort(messages)
	}
	return places
}
