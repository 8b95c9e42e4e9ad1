// Foresight-train fits the weights of the foresight strategy to a corpus, and measures them on owners that they have not seen.
package main

import (
	"context"
	"errors"
	"flag"
	"io"
	"log"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/foresight"
	"github.com/jevbench/jevbench/internal/scan"
	"github.com/jevbench/jevbench/internal/service"
	"github.com/jevbench/jevbench/record"
)

func main() {
	out := flag.String("out", "", "write the weights to this `file`, for --strategy foresight:weights=FILE")
	heldOut := flag.Bool("held-out", false, "print the figures, with each owner held out of training")
	seed := flag.Uint64("seed", 1, "the `number` that fixes the training")
	flag.Parse()
	log.SetFlags(0)
	var tables io.Writer
	if *heldOut {
		tables = os.Stdout
	}
	if err := run(context.Background(), flag.Args(), *out, tables, *seed); err != nil {
		log.Fatal("foresight-train: ", err)
	}
}

// run saves weights if out is set, and writes held-out figures if tables is.
func run(ctx context.Context, paths []string, out string, tables io.Writer, seed uint64) error {
	if len(paths) == 0 || out == "" && tables == nil {
		return errors.New("give --out FILE or --held-out, and then the paths of a corpus")
	}
	sources, err := corpus.Find(paths, os.Stdin)
	if err != nil {
		return err
	}
	samples, err := collect(ctx, sources)
	if err != nil {
		return err
	}
	model, err := train(samples, seed)
	if err != nil {
		return err
	}
	if out == "" {
		folder, err := os.MkdirTemp("", "foresight")
		if err != nil {
			return err
		}
		defer func() { _ = os.RemoveAll(folder) }() // It has nothing of value.
		out = filepath.Join(folder, "weights.json")
	}
	if err := save(model, out); err != nil || tables == nil {
		return err
	}
	if len(model.Folds) == 0 {
		return errors.New("holding out takes two or more projects that have facts")
	}
	return printFigures(ctx, tables, sources, out)
}

func save(model *foresight.Model, path string) error {
	data, err := json.Marshal(model)
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(data, '\n'), 0o666)
}

// openScanner returns a scanner of some cases that prints its warnings.
func openScanner(cases corpus.CaseOptions, strategies ...string) (*scan.Scanner, error) {
	scanner, err := scan.Open(record.Config{Strategies: strategies, Cases: cases, Seed: 1}, service.DefaultAccess())
	if err != nil {
		return nil, err
	}
	scanner.Warn = func(err error) { log.Print(err) }
	return scanner, nil
}
