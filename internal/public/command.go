package public

import (
	"fmt"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/jevbench/jevbench/internal/privacy"
)

// Command quotes the words of a command for a shell. Its paths must come before its flags.
//
// A hidden word would fail as it stands, and so would the path "-". Each becomes a variable, such as
// "${LOGS:?path of the transcripts}". If that is not set, the shell stops and prints what it is for.
func Command(words []string) string {
	quoted := make([]string, len(words))
	uses := map[string]int{}
	flag := ""
	for i, word := range words {
		quoted[i] = shellescape.Quote(word)
		if name, isFlag := strings.CutPrefix(word, "--"); isFlag {
			flag = name
			continue
		}
		if word != "-" && !privacy.HasHidden(word) && !strings.Contains(word, markStart) {
			continue
		}
		variable, purpose := "LOGS", "path of the transcripts"
		if flag != "" && flag != "corpus" {
			variable = strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
			purpose = "value of --" + flag
		}
		uses[variable]++
		if n := uses[variable]; n > 1 {
			variable += fmt.Sprint(n)
		}
		quoted[i] = fmt.Sprintf(`"${%s:?%s}"`, variable, purpose)
	}
	return strings.Join(quoted, " ")
}

// HasVariables reports whether a result of [Command] has anything to fill in.
func HasVariables(command string) bool { return strings.Contains(command, ` "${`) }
