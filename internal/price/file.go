package price

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/jevbench/jevbench/internal/textfile"
)

const fileVersion = 1

// A file is the TOML form of a table.
type file struct {
	Version int                 `toml:"version"`
	Date    *toml.LocalDate     `toml:"date"`
	Host    string              `toml:"host"`
	Models  map[string]fileRate `toml:"models"`
}

// A fileRate has pointers, so that a price that was left out is not taken for 0.
type fileRate struct {
	Input      *float64  `toml:"input"`
	Output     *float64  `toml:"output"`
	CacheRead  *float64  `toml:"cache_read"`
	CacheWrite *float64  `toml:"cache_write"`
	Long       *LongRate `toml:"long"`
}

// parseFile reads and checks a table. name appears only in errors.
func parseFile(text []byte, name string) (*file, error) {
	f := &file{Version: fileVersion}
	err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(f)
	if f.Version != fileVersion {
		return nil, fmt.Errorf("%s: version %d is unknown; this jevbench reads version %d", name, f.Version, fileVersion)
	}
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		first := &unknown.Errors[0]
		line, _ := first.Position()
		return nil, &textfile.LineError{File: name, Line: line, Err: fmt.Errorf("unknown key %q", strings.Join(first.Key(), "."))}
	}
	if err != nil {
		return nil, textfile.LocateTOML(name, err)
	}
	for _, model := range slices.Sorted(maps.Keys(f.Models)) {
		if err := f.Models[model].check(); err != nil {
			return nil, fmt.Errorf("%s: %s: %w", name, model, err)
		}
	}
	return f, nil
}

func (f *file) rates() map[string]Rate {
	rates := map[string]Rate{}
	for model, r := range f.Models {
		rates[key(model)] = r.rate()
	}
	return rates
}

func (r fileRate) check() error {
	if r.Input == nil || r.Output == nil {
		return errors.New(`it needs both "input" and "output"`)
	}
	rate := r.rate()
	for _, dollars := range []float64{rate.Input, rate.Output, rate.CacheRead, rate.CacheWrite, rate.Long.Input, rate.Long.Output} {
		if !IsAmount(dollars) {
			return errors.New("a price must be a number of dollars, 0 or more")
		}
	}
	if r.Long != nil && (r.Long.Above <= 0 || r.Long.Input < rate.Input || r.Long.Output < rate.Output) {
		return errors.New(`"long" needs "above", and an "input" and "output" no lower than the usual ones`)
	}
	return nil
}

// rate takes a cache price that is left out to be the price of input.
func (r fileRate) rate() Rate {
	return Rate{
		Input: *r.Input, Output: *r.Output,
		CacheRead: *cmp.Or(r.CacheRead, r.Input), CacheWrite: *cmp.Or(r.CacheWrite, r.Input),
		Long: *cmp.Or(r.Long, &LongRate{}),
	}
}
