package redact

import (
	"regexp"
	"slices"
	"strings"
)

// A program takes a password behind a flag whose name does not say so.
type program struct {
	// flags take a password as the next word or joined to them, and joinedFlags only joined, as in mysql -pVALUE.
	flags, joinedFlags []string
	// userFlags take a user and a password, parted by a colon or a percent sign.
	userFlags []string
	// subcommands have flags of their own, as "docker login" does.
	subcommands map[string]*program
}

// programs are those whose flags are known, by name.
var programs = func() map[string]*program {
	withP := &program{flags: []string{"-p"}}
	withLogin := &program{subcommands: map[string]*program{"login": withP, "auth": withP}}
	byNames := map[string]*program{
		"mysql mysqldump mysqladmin mysqlimport mysqlsh mysqlcheck mariadb mariadb-dump 7z 7za rar unrar": {joinedFlags: []string{"-p"}},

		"sshpass mongo mongosh mongodump mongorestore mongoexport mongoimport cqlsh cypher-shell xfreerdp rdesktop twine": withP,
		"docker podman buildah nerdctl skopeo oras helm az oc cf crane":                                                   withLogin,

		"sqlcmd bcp osql isql zip unzip ipmitool mosquitto_pub mosquitto_sub": {flags: []string{"-P"}},
		"ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami":                 {flags: []string{"-w"}},

		"curl http https xh httpie":      {userFlags: []string{"-u", "-U", "-su", "-a", "--user", "--proxy-user", "--auth"}},
		"smbclient rpcclient lftp":       {userFlags: []string{"-U", "-u", "--user"}},
		"redis-cli valkey-cli keydb-cli": {flags: []string{"-a"}},
		"security":                       {subcommands: map[string]*program{"add-generic-password": {flags: []string{"-w"}}, "unlock-keychain": withP}},
		"openssl":                        {flags: []string{"-k", "-K"}},
		"ssh-keygen":                     {flags: []string{"-N", "-P"}},
		"nuget":                          {flags: []string{"-k", "-p"}},
		"snmpwalk snmpget":               {flags: []string{"-c", "-A", "-X"}},
	}
	all := map[string]*program{}
	for names, p := range byNames {
		for name := range strings.FieldsSeq(names) {
			all[name] = p
		}
	}
	return all
}()

// nextArgument matches what parts a flag from its value: in a shell, or in a list of strings.
var nextArgument = regexp.MustCompile(`^(?:["'],?[ \t]*|[ \t]+|=)`)

// visitCommand notes the program that a word names, or looks behind one of its flags. It reports whether it found a secret.
func (w *walker) visitCommand(word span) bool {
	text := w.textOf(word)
	if text[0] != '-' {
		w.noteProgram(word)
		return false
	}
	if w.program == nil {
		return false
	}
	flag := head(text, 2)
	joined := word.start + len(flag)
	isJoined := word.end > joined || !isSpace(byteAt(w.text, joined)) && byteAt(w.text, joined) != w.enclosing()
	next := word.end + len(nextArgument.FindString(w.after(word.end, 40)))
	switch {
	case slices.Contains(w.program.userFlags, text):
		return w.takeUserPassword(next)
	case isJoined && slices.Contains(w.program.userFlags, flag):
		return w.takeUserPassword(joined)
	case isJoined && slices.Contains(w.program.joinedFlags, flag):
		return w.takeArgument(joined, password, anyValue)
	case !slices.Contains(w.program.flags, flag):
		return false
	case word.end > joined:
		return w.takeArgument(joined, password, notWords)
	}
	// A command that this one runs may use the same flag for something else, as ssh does behind sshpass.
	taken := w.takeArgument(next, password, anyValue)
	if len(w.program.flags) == 1 {
		w.program = nil
	}
	return taken
}

func (w *walker) noteProgram(word span) {
	name := strings.TrimSuffix(w.textOf(word), ".exe")
	if w.program != nil && w.program.subcommands[name] != nil {
		w.program = w.program.subcommands[name]
		return
	}
	// The name of a program is often that of a user, a host or a database too.
	isOperand := w.program != nil && w.program.subcommands == nil
	if p := programs[name]; p != nil && !isOperand && byteAt(w.text, word.end) != ':' {
		w.program = p
	}
}

func (w *walker) takeArgument(start int, kind Kind, need evidence) bool {
	return !isConstant(w.textOf(w.peek(start, argument).span)) && w.take(start, argument, kind, need)
}

// takeFlagValue takes the value of a flag whose name says that it is a secret, such as --token.
func (w *walker) takeFlagValue(flag span, l label) bool {
	lead := nextArgument.FindString(w.after(flag.end, 40))
	start := flag.end + len(lead)
	if isEmptyOrComment(strings.Trim(w.after(start, 8), `\,`)) {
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
	colon := strings.IndexAny(w.textOf(v.span), ":%,")
	if colon < 0 {
		return false
	}
	if !w.addIf(span{v.start + colon + 1, v.end}, password, anyValue) {
		return w.addIf(span{v.start, v.start + colon}, key, randomValue)
	}
	// The password may go on beyond what peek read.
	w.keep(span{v.end - 1, max(v.end, w.wholeValue(start, argument).end)}, password)
	return true
}
