package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/pelletier/go-toml/v2"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/jevbench/jevbench/internal/suggest"
	"github.com/jevbench/jevbench/internal/textfile"
)

const (
	configFlag    = "config"
	configVersion = 1
)

// applyConfig gives each flag that the command line left alone its value from
// the config file. A key that only other commands have is passed over, so one
// file can serve them all.
func applyConfig(cmd *cobra.Command) error {
	path, err := cmd.Flags().GetString(configFlag)
	if err != nil || path == "" {
		return err
	}
	text, err := textfile.Read(path)
	if err != nil {
		return err
	}
	var settings map[string]any
	if err := toml.Unmarshal(text, &settings); err != nil {
		return textfile.LocateTOML(path, err)
	}
	if version, given := settings["version"]; given && fmt.Sprint(version) != fmt.Sprint(configVersion) {
		return fmt.Errorf("%s: config version %v is unknown; this jevbench reads version %d", path, version, configVersion)
	}
	delete(settings, "version")

	known := configKeys(cmd.Root())
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		if !slices.Contains(known, key) {
			return fmt.Errorf("%s: %w", path, suggest.Unknown("key", key, known))
		}
		if flag := cmd.Flags().Lookup(key); flag != nil && !flag.Changed {
			if err := setFlag(flag, settings[key]); err != nil {
				return fmt.Errorf("%s: %s: %w", path, key, err)
			}
		}
	}
	return nil
}

func setFlag(flag *pflag.Flag, setting any) error {
	values, isList := setting.([]any)
	if _, repeatable := flag.Value.(pflag.SliceValue); isList && !repeatable {
		return errors.New("want one value, not a list")
	}
	if !isList {
		values = []any{setting}
	}
	for _, value := range values {
		if _, isTable := value.(map[string]any); isTable {
			return errors.New("want a value, not a table")
		}
		if err := flag.Value.Set(fmt.Sprint(value)); err != nil {
			return err
		}
	}
	return nil
}

// configKeys returns the names of the flags of cmd's subcommands, at any depth.
func configKeys(cmd *cobra.Command) (keys []string) {
	for _, sub := range cmd.Commands() {
		keys = slices.Concat(keys, flagNames(sub.LocalFlags(), ""), configKeys(sub))
	}
	slices.Sort(keys)
	return slices.DeleteFunc(slices.Compact(keys), func(key string) bool { return key == "help" })
}
