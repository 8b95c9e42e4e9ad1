// Foresight-train fits the weights of the foresight strategy to a corpus, or measures it on sources that it has not seen.
package main

import (
	"context"
	"errors"
	"flag"
	"io"
	"log"
	"maps"
	"os"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/figure"
	"github.com/jevbench/jevbench/internal/foresight"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/oracle"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/scan"
	"github.com/jevbench/jevbench/internal/service"
	"github.com/jevbench/jevbench/record"
)

func main() {
	out := flag.String("out", "", "write the weights to this `file`, for --strategy foresight:weights=FILE")
	heldOut := flag.Bool("held-out", false, "hold each source out of training in turn, and print the figures")
	seed := flag.Uint64("seed", 1, "the `number` that fixes the training")
	flag.Parse()
	log.SetFlags(0)
	var table io.Writer
	if *heldOut {
		table = os.Stdout
	}
	if err := run(context.Background(), flag.Args(), *out, table, *seed); err != nil {
		log.Fatal("foresight-train: ", err)
	}
}

// run saves weights if out is set, and writes held-out figures if table is.
func run(ctx context.Context, paths []string, out string, table io.Writer, seed uint64) error {
	if len(paths) == 0 || out == "" && table == nil {
		return errors.New("give --out FILE or --held-out, and then the paths of a corpus")
	}
	sources, err := corpus.Find(paths, os.Stdin)
	if err != nil {
		return err
	}
	// More cuts than a run has, and earlier ones, give more to learn from.
	cuts := corpus.CaseOptions{Kinds: []corpus.CaseKind{corpus.Boundary, corpus.Blind}, MinPastTokens: 10_000, MinFutureCalls: 10, MaxCuts: 12}
	scanner, err := scan.Open(record.Config{Strategies: []string{"none"}, Cases: cuts}, service.DefaultAccess())
	if err != nil {
		return err
	}
	scanner.Warn = func(err error) { log.Print(err) }
	collected, err := collectExamples(ctx, scanner, sources)
	if err != nil {
		return err
	}
	if len(collected) == 0 {
		return errors.New("no transcript has an at-risk fact to learn from")
	}
	t := trainer{collected, seed}
	if out != "" {
		if err := save(t.train(func(string) bool { return true }), out); err != nil {
			return err
		}
	}
	if table != nil {
		return t.printHeldOut(ctx, table, sources)
	}
	return nil
}

type trainer struct {
	examples map[string][]foresight.Example
	seed     uint64
}

// train learns from the transcripts whose ids pass a test.
func (t trainer) train(uses func(id string) bool) *foresight.Model {
	ids := slices.DeleteFunc(slices.Sorted(maps.Keys(t.examples)), func(id string) bool { return !uses(id) })
	var all []foresight.Example
	for _, id := range ids {
		all = append(all, t.examples[id]...)
	}
	model := foresight.Train(all, t.seed)
	model.TrainedOn = ids
	return model
}

func save(model *foresight.Model, path string) error {
	data, err := json.Marshal(model)
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(data, '\n'), 0o666)
}

// Of the names and lines that were not needed, one in so many is taken, with as much weight.
const oneNameIn, oneLineIn = 5, 16

// fewFacts is the number of at-risk facts above which a case's examples weigh less.
// Figures are means over sessions, so one case with many facts must not outweigh the others.
const fewFacts = 8

// collectExamples returns the examples of a corpus, by the id of their transcript.
func collectExamples(ctx context.Context, s *scan.Scanner, sources []corpus.Source) (map[string][]foresight.Example, error) {
	found, err := scan.Cases(ctx, s, sources, (*scan.Session).Cut, examplesOf)
	if err != nil {
		return nil, err
	}
	byTranscript := map[string][]foresight.Example{}
	for _, t := range found.Run.Transcripts {
		if examples := slices.Concat(found.Of(t)...); len(examples) > 0 {
			byTranscript[t.ID] = examples
		}
	}
	return byTranscript, nil
}

func examplesOf(_ context.Context, c *scan.Case) (examples []foresight.Example) {
	usage := foresight.NewUsage(c.Past)
	needed := oracle.Needed(c.Quiz(), usage)
	if !slices.Contains(needed, 1) {
		return nil
	}
	atRisk := list.Filter(c.Quiz().Facts, func(f recall.Fact) bool { return figure.Needed.AtRisk().Has(&f.Traits) })
	weight := min(1, fewFacts/float32(len(atRisk)))
	for i, n := range usage.AtRisk {
		e := foresight.Example{IsLine: usage.IsLine(n), Needed: needed[n] > 0, Weight: weight}
		oneIn := oneNameIn
		if e.IsLine {
			oneIn = oneLineIn
		}
		if !e.Needed {
			if (i+len(c.Past.Messages))%oneIn != 0 {
				continue
			}
			e.Weight *= float32(oneIn)
		}
		e.Features = usage.Features(n)
		examples = append(examples, e)
	}
	return examples
}
