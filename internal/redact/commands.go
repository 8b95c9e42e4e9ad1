package redact

import (
	"regexp"
	"slices"
	"strings"
)

// A tool is a program that takes a password behind a flag whose name does not say so.
type tool struct {
	// flags take a password as the next word or joined to them, and joinedFlags only joined, as in mysql -pVALUE.
	flags, joinedFlags []string
	// userFlags take a user and a password, parted by a colon or a percent sign.
	userFlags []string
	// subcommands has the tool that each of these words turns the command into.
	subcommands map[string]*tool
}

// tools has them by the name of the program.
var tools = func() map[string]*tool {
	withP := &tool{flags: []string{"-p"}}
	withLogin := &tool{subcommands: map[string]*tool{"login": withP, "auth": withP}}
	byNames := map[string]*tool{
		"mysql mysqldump mysqladmin mysqlimport mysqlsh mysqlcheck mariadb mariadb-dump 7z 7za rar unrar": {joinedFlags: []string{"-p"}},

		"sshpass mongo mongosh mongodump mongorestore mongoexport mongoimport cqlsh cypher-shell xfreerdp rdesktop": withP,
		"docker podman buildah nerdctl skopeo oras helm az oc cf crane":                                             withLogin,

		"curl http https xh httpie":                             {userFlags: []string{"-u", "-U", "-su", "-a", "--user", "--proxy-user", "--auth"}},
		"smbclient rpcclient lftp":                              {userFlags: []string{"-U", "-u", "--user"}},
		"redis-cli valkey-cli keydb-cli":                        {flags: []string{"-a"}},
		"sqlcmd bcp osql isql zip unzip ipmitool mosquitto_pub": {flags: []string{"-P"}},
		"mosquitto_sub":                                         {flags: []string{"-P"}},
		"ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami":   {flags: []string{"-w"}},
		"security":         {subcommands: map[string]*tool{"add-generic-password": {flags: []string{"-w"}}, "unlock-keychain": withP}},
		"openssl":          {flags: []string{"-k", "-K"}},
		"ssh-keygen":       {flags: []string{"-N", "-P"}},
		"twine":            withP,
		"nuget":            {flags: []string{"-k", "-p"}},
		"snmpwalk snmpget": {flags: []string{"-c", "-A", "-X"}},
	}
	all := map[string]*tool{}
	for names, t := range byNames {
		for name := range strings.FieldsSeq(names) {
			all[name] = t
		}
	}
	return all
}()

// nextArgument matches what parts a flag from its value: in a shell, or in a list of strings.
var nextArgument = regexp.MustCompile(`^(?:["'],?[ \t]*|[ \t]+|=)`)

// visitCommand notes the program that a word names, or looks behind one of its flags. It reports whether it found a secret.
func (w *walker) visitCommand(word span) bool {
	text := w.at(word)
	if text[0] != '-' {
		w.noteTool(word)
		return false
	}
	if w.tool == nil {
		return false
	}
	flag := head(text, 2)
	joined := word.start + len(flag)
	isJoined := word.end > joined || !isSpace(byteAt(w.text, joined)) && byteAt(w.text, joined) != w.enclosing()
	next := word.end + len(nextArgument.FindString(w.after(word.end, 40)))
	switch {
	case slices.Contains(w.tool.userFlags, text):
		return w.takeUserPassword(next)
	case isJoined && slices.Contains(w.tool.userFlags, flag):
		return w.takeUserPassword(joined)
	case isJoined && slices.Contains(w.tool.joinedFlags, flag):
		return w.takeArgument(joined, password, anyValue)
	case !slices.Contains(w.tool.flags, flag):
		return false
	case word.end > joined:
		return w.takeArgument(joined, password, notWords)
	}
	// A command that this one runs may use the same flag for something else, as ssh does behind sshpass.
	taken := w.takeArgument(next, password, anyValue)
	if len(w.tool.flags) == 1 {
		w.tool = nil
	}
	return taken
}

func (w *walker) noteTool(word span) {
	name := strings.TrimSuffix(w.at(word), ".exe")
	if w.tool != nil && w.tool.subcommands[name] != nil {
		w.tool = w.tool.subcommands[name]
		return
	}
	// The name of a program is often that of a user, a host or a database too.
	isOperand := w.tool != nil && w.tool.subcommands == nil
	if t := tools[name]; t != nil && !isOperand && byteAt(w.text, word.end) != ':' {
		w.tool = t
	}
}

func (w *walker) takeArgument(start int, kind Kind, need evidence) bool {
	text := w.at(w.peek(start, argument).span)
	isName := isVariable(text) && !hasAny(text, isLower)
	return !isName && w.take(start, argument, kind, need)
}

// takeFlagValue takes the value of a flag whose name says that it is a secret, such as --token.
func (w *walker) takeFlagValue(flag span, l label) bool {
	lead := nextArgument.FindString(w.after(flag.end, 40))
	start := flag.end + len(lead)
	if isComment(strings.Trim(w.after(start, 8), `\,`)) {
		return w.takeNextLine(l.kind, max(l.least, notWords))
	}
	// Help texts and prose have a plain word behind a flag too.
	v := w.peek(start, argument)
	rest := strings.TrimSpace(w.after(v.end, 8))
	need := max(l.least, notWords)
	if len(lead) == 1 && (v.quoted || rest == "" || rest[0] == '-') {
		need = l.least
	}
	return lead != "" && w.takeArgument(start, l.kind, need)
}

// takeUserPassword takes the password of user:password, or the user if that is a key and there is no password.
func (w *walker) takeUserPassword(start int) bool {
	v := w.peek(start, argument)
	at := strings.IndexAny(w.at(v.span), ":%,")
	if at < 0 {
		return false
	}
	if w.addIf(span{v.start + at + 1, v.end}, password, anyValue) {
		return w.extendToValueEnd(start, v)
	}
	return w.addIf(span{v.start, v.start + at}, key, randomValue)
}

// extendToValueEnd adds what [walker.peek] left unread of a value whose end was taken.
func (w *walker) extendToValueEnd(start int, peeked value) bool {
	whole := valueAt(w.text[:w.line.end], start, argument, w.enclosingAt(start))
	w.keep(span{peeked.end - 1, max(whole.end, peeked.end)}, password)
	return true
}
