package main

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/jevbench/jevbench/internal/location"
	"github.com/jevbench/jevbench/internal/service"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/stub"
)

func newServeCmd() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the System One API on loopback, from a stub, a recording or Jev",
		Long: "Serve answers yes/no and choice questions at /v1/systemone, with the real service's limits and errors.\n" +
			"It prints its URL, for TYPESAFE_BASE_URL. With --asker live it is a recording proxy.",
		Example: "  jevbench serve --asker stub:truncate\n" +
			"  jevbench serve --delay 200ms --fault blocked=0.05 --fault rate_limited=0.1\n" +
			"  jevbench serve --asker live --record answers.jsonl",
		Args: cobra.NoArgs,
	}
	var model string
	var seed uint64
	var delay time.Duration
	access := service.DefaultAccess()
	addAccessFlags(cmd, &access, &model)
	flags := cmd.Flags()
	addSeedFlag(cmd, &seed)
	asker := flags.String("asker", spec.DefaultAsker, "`NAME` of what answers: sim, a stub, replay:FILE or live")
	address := flags.String("listen", "127.0.0.1:8787", "the loopback `address`; port 0 takes any that is free")
	key := flags.String("require-key", "", "refuse requests without this made-up `key`")
	faults := flags.StringSlice("fault", nil, fmt.Sprintf("make a share of requests fail, as `NAME[=SHARE]`: %v", stub.Failures()))
	flags.DurationVar(&delay, "delay", 0, "`time` added to every request")

	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		parsed, err := parseFaults(*faults)
		if err := cmp.Or(err, checkAccess(&access)); err != nil {
			return err
		}
		services := service.New(access, seed, model, location.Finder{})
		defer func() {
			showReceipt(cmd, services)
			err = errors.Join(err, services.Close())
		}()
		server, err := services.Server(*asker)
		if err != nil {
			return err
		}
		server.Key = *key
		server.Delay = delay
		server.Faults = parsed
		server.OnError = func(err error) { warn(cmd, err) }
		windDownOnInterrupt()
		listener, url, err := stub.Listen(*address)
		if err != nil {
			return err
		}
		fmt.Fprintln(cmd.OutOrStdout(), url)
		return server.Serve(cmd.Context(), listener)
	}
	return cmd
}

func parseFaults(texts []string) ([]stub.Fault, error) {
	faults := make([]stub.Fault, len(texts))
	total := 0.0
	for i, text := range texts {
		name, share, given := strings.Cut(text, "=")
		failures, err := parseNames("fault", []string{name}, stub.Failures())
		if err != nil {
			return nil, err
		}
		faults[i] = stub.Fault{Failure: failures[0], Share: 1}
		if given {
			faults[i].Share, err = strconv.ParseFloat(share, 64)
		}
		total += faults[i].Share
		if err != nil || !(faults[i].Share >= 0) || total > 1+1e-9 {
			return nil, fmt.Errorf("--fault %s: the shares must be numbers that add up to 1 at most", text)
		}
	}
	return faults, nil
}
