package main

import (
	"errors"

	"github.com/jevbench/jevbench/internal/price"
	"github.com/jevbench/jevbench/internal/service"
	"github.com/spf13/cobra"
)

// addAccessFlags adds the flags of every command that can ask a live service.
func addAccessFlags(cmd *cobra.Command, access *service.Access, model *string) {
	access.OnSend = windDownOnInterrupt
	flags := cmd.Flags()
	flags.StringVar(&access.BaseURL, "base-url", "", "Jev's `URL`, as a root or in full (default: TYPESAFE_BASE_URL, or the official one)")
	flags.StringVar(model, "model", "", "the `version` of Jev to ask (default: TYPESAFE_DEFAULT_MODEL, or jev-latest)")
	flags.StringVar(&access.Record, "record", access.Record, "the `file` that keeps live answers, and from which a run resumes")
	flags.BoolVar(&access.Reuse, "reuse", false, "also reuse recorded answers of a command, or of another server")
	addPricesFlag(cmd, access)
	flags.Var(amountFlag(&access.MaxCost, 0), "max-cost", "stop before this many `dollars` are spent")
	flags.Var(countFlag(&access.Concurrency, 1), "concurrency", "most requests in flight")
	flags.Var(amountFlag(&access.Rate, 0.001), "rate", "most `requests` a second")
	flags.DurationVar(&access.Timeout, "timeout", access.Timeout, "`time` allowed for one attempt to ask Jev")
}

func addPricesFlag(cmd *cobra.Command, access *service.Access) {
	cmd.Flags().Var(&pricesFlag{access: access}, "prices", "a TOML `file` of prices to use in place of jevbench's own")
}

// pricesFlag is the value of --prices.
type pricesFlag struct {
	access *service.Access
	path   string
}

func (f *pricesFlag) String() string { return f.path }
func (f *pricesFlag) Type() string   { return "file" }

func (f *pricesFlag) Set(path string) (err error) {
	f.path = path
	f.access.Prices, err = price.Read(path)
	return err
}

// checkAccess completes and checks the flags once they are parsed.
func checkAccess(access *service.Access) error {
	access.DryRun = access.DryRun || access.ShowPayloads
	if access.Timeout <= 0 {
		return errors.New("--timeout must be more than 0")
	}
	return nil
}

// showReceipt tells what a command spent, if it could spend anything.
func showReceipt(cmd *cobra.Command, services *service.Services) {
	if receipt := services.Receipt(); receipt != "" {
		warn(cmd, errors.New(receipt))
	}
}
