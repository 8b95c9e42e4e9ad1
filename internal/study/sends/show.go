package sends

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/table"
)

// Show writes the report.
func Show(w io.Writer, format table.Format, r *Report) error {
	return table.Write(w, format, r, func(r *Report) []table.Section {
		return []table.Section{r.systemsSection(), r.secretsSection(format)}
	}, (*Report).records)
}

func (r *Report) systemsSection() table.Section {
	const note = "Nothing was sent. A case's requests all start at once, and each has the whole state. Tokens are by the plugins' heuristic. " +
		"Secrets are those that jevbench recognises; the plugins send them, though jevbench's own live runs mask them."
	s := table.Section{
		Title: "What each plugin would send to Jev in " + prose.Plural(r.Corpus.Cases, "case") + ": means over those in which it asks",
		Header: []string{
			"system", "cases", "too\nlarge", "requests\n(most)", "kB",
			"of it:\nmessages", "\ninputs", "\nresults", "tokens", "price", "cases with\nsecrets",
		},
		Labels: 1,
		Notes:  append([]string{note}, r.Corpus.Notes(false)...),
	}
	for _, x := range r.Systems {
		cases := float64(max(x.Cases, 1))
		share := func(bytes int) string { return table.Percent(new(float64(bytes) / float64(max(x.Bytes, 1)))) }
		s.AddRow(x.Name, prose.Count(x.Cases), prose.Count(x.TooLarge),
			fmt.Sprintf("%.1f (%d)", float64(x.Requests)/cases, x.MostAtOnce), table.Rounded(new(float64(x.Bytes)/cases/1000)),
			share(x.MessageBytes), share(x.InputBytes), share(x.ResultBytes),
			table.Rounded(new(float64(x.Tokens)/cases)), fmt.Sprintf("$%.4f", x.Price/cases), prose.Count(x.Leaks))
	}
	return s
}

// maxSecretsInText is how many secrets the format for a terminal lists.
const maxSecretsInText = 20

// secretsSection lists where the secrets are. Those that a plugin would send come first.
func (r *Report) secretsSection(format table.Format) table.Section {
	if len(r.Secrets) == 0 {
		return table.Section{Notes: []string{"No secret was recognised."}}
	}
	s := table.Section{Title: prose.Plural(len(r.Secrets), "secret") + " in the pasts of these cases"}
	if r.MaskedShare != nil {
		s.Notes = []string{fmt.Sprintf("A live run would mask %.3f%% of the bytes that these plugins send.", 100**r.MaskedShare)}
	}
	var sent, unsent [][]string
	for _, secret := range r.Secrets {
		where := fmt.Sprintf("%s:%d", secret.Path, secret.Line)
		if secret.Line == 0 {
			where = fmt.Sprintf("%s, message %d", secret.Path, secret.Message)
		}
		what := secret.Kind + " in " + secret.What
		if len(secret.SentBy) == 0 {
			unsent = append(unsent, []string{where, what + "; sent by no plugin"})
		} else {
			sent = append(sent, []string{where, what + "; sent by " + strings.Join(secret.SentBy, ", ")})
		}
	}
	s.Entries = slices.Concat(sent, unsent)
	if more := len(s.Entries) - maxSecretsInText; more > 0 && format == table.Text {
		s.Entries = append(s.Entries[:maxSecretsInText], []string{"and " + prose.Count(more) + " more, which any other --format lists"})
	}
	return s
}

// records has one for each system, and then one for each secret. Each is empty in the columns of the other sort.
func (r *Report) records() [][]string {
	var lines []table.Line
	for _, system := range r.Systems {
		lines = append(lines, slices.Concat(system.line(), Secret{}.line().EmptyIf(true)))
	}
	for _, secret := range r.Secrets {
		lines = append(lines, slices.Concat(System{}.line().EmptyIf(true), secret.line()))
	}
	return table.Records(lines)
}

func (s System) line() (line table.Line) {
	line.Fields(s, "system", "cases", "too_large", "requests", "most_at_once", "bytes", "message_bytes", "input_bytes", "result_bytes")
	line.Fields(s, "tokens", "price", "secrets", "cases_with_secrets", "masked_bytes")
	return line
}

func (s Secret) line() (line table.Line) {
	line.Text("secret_path", s.Path)
	line.Count("secret_line", s.Line)
	line.Text("secret_in", s.What)
	line.Text("secret_kind", s.Kind)
	line.Text("sent_by", strings.Join(s.SentBy, " "))
	return line
}
