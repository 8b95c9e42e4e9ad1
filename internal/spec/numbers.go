package spec

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// ParseCount reads a whole number that is no less than least.
func ParseCount(value string, least int) (int, error) {
	n, err := strconv.ParseInt(value, 10, 32)
	if err != nil || int(n) < least {
		return 0, fmt.Errorf("want a whole number, %d or more", least)
	}
	return int(n), nil
}

// ParseShare reads a number from 0 to 1, or a percentage.
func ParseShare(value string) (float64, error) {
	number, isPercentage := strings.CutSuffix(value, "%")
	share, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if isPercentage {
		share /= 100
	}
	if err != nil || math.IsNaN(share) || share < 0 || share > 1 {
		return 0, errors.New("want a number from 0 to 1, such as 0.1, or a percentage, such as 10%")
	}
	return share, nil
}

// ParsePoints reads a difference between shares. It needs its % sign, since 1 could mean one point or a hundred.
func ParsePoints(value string) (float64, error) {
	number, err := strconv.ParseFloat(strings.TrimSpace(value), 64)
	switch {
	case err == nil && number > 1:
		return 0, fmt.Errorf("points need their %% sign; write %g%%", number)
	case err == nil && number > 0:
		return 0, fmt.Errorf("it could be points or a share of 1; write %g%% for points, or %.6g%% for the share", number, 100*number)
	}
	points, err := ParseShare(value)
	if err != nil {
		return 0, errors.New("want points with a % sign, from 0% to 100%")
	}
	return points, nil
}

// Percent writes a share as [ParseShare] reads it.
func Percent(share float64) string { return strconv.FormatFloat(100*share, 'f', -1, 32) + "%" }
