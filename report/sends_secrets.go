package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jevbench/jevbench/bench"
)

// maxSecretsInText is how many secrets the format for a terminal lists.
const maxSecretsInText = 20

// secretsSection lists where the secrets are. Those that a plugin would send come first.
func secretsSection(sends *bench.Sends, format Format) section {
	if len(sends.Secrets) == 0 {
		return section{notes: []string{"No secret was recognised."}}
	}
	s := section{title: plural(len(sends.Secrets), "secret") + " in the pasts of these cases"}
	if sends.MaskedShare != nil {
		s.notes = []string{fmt.Sprintf("A live run would mask %.3f%% of the bytes that these plugins send.", 100**sends.MaskedShare)}
	}
	var sent, unsent [][]string
	for _, secret := range sends.Secrets {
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
	s.entries = slices.Concat(sent, unsent)
	if more := len(s.entries) - maxSecretsInText; more > 0 && format == Table {
		s.entries = append(s.entries[:maxSecretsInText], []string{fmt.Sprintf("and %s more, which any other --format lists", count(more))})
	}
	return s
}

// withSecretRecords adds the columns of a secret to the systems' records, and a record for each secret.
// A record is empty in the columns of the other sort.
func withSecretRecords(systems [][]string, secrets []bench.SecretPlace) [][]string {
	header := []string{"secret_path", "secret_line", "secret_in", "secret_kind", "sent_by"}
	all := [][]string{slices.Concat(systems[0], header)}
	for _, record := range systems[1:] {
		all = append(all, slices.Concat(record, make([]string, len(header))))
	}
	for _, secret := range secrets {
		cells := []string{csvText(secret.Path), strconv.Itoa(secret.Line), csvText(secret.What), secret.Kind, strings.Join(secret.SentBy, " ")}
		all = append(all, slices.Concat(make([]string, len(systems[0])), cells))
	}
	return all
}
