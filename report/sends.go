package report

import (
	"fmt"
	"io"
	"strconv"

	"github.com/jevbench/jevbench/bench"
)

// Sends shows what each plugin would send to Jev.
func Sends(w io.Writer, format Format, sends *bench.Sends) error {
	return write(w, format, sends, func(sends *bench.Sends) []section {
		s := section{
			title: fmt.Sprintf("What each plugin would send to Jev in %s: means over those in which it asks", plural(sends.Corpus.Cases, "case")),
			header: []string{
				"system", "cases", "too\nlarge", "requests\n(most)", "kB", "of it:\nmessages", "\ninputs", "\nresults", "tokens", "price", "cases with\nsecrets",
			},
			labels: 1,
			notes: append([]string{"Nothing was sent. A case's requests all start at once, and each has the whole state. Tokens are by the plugins' heuristic. " +
				"Secrets are those that jevbench recognises; the plugins send them, though jevbench's own live runs mask them."}, originNotes(&sends.Corpus, false)...),
		}
		for _, x := range sends.Systems {
			cases := float64(max(x.Cases, 1))
			share := func(bytes int) string { return percent(new(float64(bytes) / float64(max(x.Bytes, 1)))) }
			s.rows = append(s.rows, []string{
				x.System, count(x.Cases), count(x.TooLarge), fmt.Sprintf("%.1f (%d)", float64(x.Requests)/cases, x.MostAtOnce), rounded(new(float64(x.Bytes) / cases / 1000)),
				share(x.MessageBytes), share(x.InputBytes), share(x.ResultBytes), rounded(new(float64(x.Tokens) / cases)), fmt.Sprintf("$%.4f", x.Price/cases), count(x.Leaks),
			})
		}
		return []section{s, secretsSection(sends, format)}
	}, func(sends *bench.Sends) [][]string {
		var lines [][]field
		n := strconv.Itoa
		for _, x := range sends.Systems {
			lines = append(lines, []field{
				{"system", x.System}, {"cases", n(x.Cases)}, {"too_large", n(x.TooLarge)}, {"requests", n(x.Requests)}, {"most_at_once", n(x.MostAtOnce)},
				{"bytes", n(x.Bytes)}, {"message_bytes", n(x.MessageBytes)}, {"input_bytes", n(x.InputBytes)}, {"result_bytes", n(x.ResultBytes)},
				{"tokens", n(x.Tokens)}, {"price", csvNumber(&x.Price)}, {"secrets", n(x.Secrets)}, {"cases_with_secrets", n(x.Leaks)},
				{"masked_bytes", n(x.MaskedBytes)},
			})
		}
		return withSecretRecords(records(lines), sends.Secrets)
	})
}
