package redact

import (
	"slices"
	"strings"
)

// A pattern finds a secret by its position in a statement, a command or a line of a well-known file.
type pattern struct {
	// keywords are in lower case. The expression is tried only on the part of a line around one of them.
	keywords []string
	// expression has groups for the secret, of which one matches.
	expression lazyRegexp
	kind       Kind
	need       evidence
}

// newPattern takes keywords that are parted by "|". In the expression, {string} captures a quoted string,
// {word} captures that or a bare word, and {other} passes over an argument that is no flag.
func newPattern(keywords string, kind Kind, need evidence, expression string) pattern {
	expression = strings.NewReplacer(
		"{word}", `(?:"((?:[^"\\]|\\.)+)"|'((?:[^']|'')+)'|([^\s"'\x60]+))`,
		"{string}", `(?:"((?:[^"\\]|\\.)+)"|'((?:[^']|'')+)')`,
		"{other}", `(?:"[^"]*"|'[^']*'|[^\s"'-][^\s"']*)`,
	).Replace(expression)
	return pattern{strings.Split(keywords, "|"), compileLazily(expression), kind, need}
}

var patterns = []pattern{
	// SQL
	newPattern("identified ", password, anyValue, `(?i)identified (?:with \w+ )?(?:by|as) (?:password )?{string}`),
	newPattern("identified by ", password, notWords, `(?i)user \S+ identified by ([^\s"';]+)`),
	newPattern("password for ", password, anyValue, `(?i)set password for \S+ ?= ?(?:password\()?{string}`),
	newPattern("create user|alter user|create role|alter role", password, anyValue, `(?i)(?:user|role) [^;]*?password '((?:[^']|'')+)'`),

	// Commands that read a password from their input
	newPattern("--password-stdin|--with-token|sudo -s|--passphrase-fd|passwd --stdin|secret put|secret set|secret create|secrets create|env add",
		password, anyValue, `(?:echo|printf)(?: -n| ["']?%s["']?)? {word} *\|[^|]*`+
			`(?:--password-stdin|--with-token|sudo -S|--passphrase-fd|passwd --stdin|secrets? (?:put|set|create)|env add)`),
	newPattern("<<<", password, anyValue, `(?:--password-stdin|--with-token|sudo -S)[^<|]*<<< *{word}`),
	newPattern("chpasswd", password, anyValue, `(?:echo|printf) +(?:"[\w-]+:([^"]+)"|'[\w-]+:([^']+)'|[\w-]+:(\S+)) *\|[^|]*chpasswd`),

	// Commands that take one by position
	newPattern("convertto-securestring", password, anyValue,
		`(?i)ConvertTo-SecureString(?: -(?:String|AsPlainText|Force))* {word}|{string} *\| *ConvertTo-SecureString`),
	newPattern("htpasswd ", password, anyValue, `htpasswd(?: -\w+)* -\w*b\w*(?: -\w+)* {other}(?: {other})? {word}`),
	newPattern("rabbitmqctl ", password, anyValue, `rabbitmqctl (?:add_user|change_password|authenticate_user) {other} {word}`),
	newPattern("mysqladmin ", password, anyValue, `mysqladmin .*? password {word}`),
	newPattern("net use", password, notWords, `(?i)net user {other} {word}|net use .*?/user:\S+ {word}`),
	newPattern("wpa_passphrase ", password, anyValue, `wpa_passphrase {other} {word}`),
	newPattern("vault login|vault operator unseal|add-authtoken|setapikey", token, randomValue,
		`(?i)(?:vault login|operator unseal|add-authtoken|setapikey) {word}`),
	newPattern("mc alias set", key, notWords, `mc alias set \S+ \S+ \S+ {word}`),
	newPattern("sqlplus|expdp|impdp|oracle:thin:", password, anyValue, `(?:(?:sqlplus|expdp|impdp)(?: -\w+)* |oracle:thin:)\w+/([^\s@]+)`),
	newPattern("acl setuser", password, anyValue, `(?i)acl setuser .*? >(\S+)`),
	newPattern("> auth ", password, notWords, `(?i)\d\]?> auth (?:\w+ )?{word}`),
	newPattern(" pass:", password, anyValue, `-pass(?:in|out|word)? pass:{word}`),
	newPattern(`send "`, password, notWords, `send "([^\s"]+)\\r"`),

	// Calls that take a user and a password
	newPattern("auth(|auth=(|auth = (|login(|credential(|credentials(|authentication(|getconnection(|authenticate(", password, notWords,
		`(?i)(?:auth(?: ?= ?)?|login|credentials?|authentication|getconnection|authenticate)\((?:[^(),]+, *){1,2}{string}\s*[,)]`),
	newPattern("mysqli|new pdo(|wifi.begin(", password, notWords,
		`(?:(?:mysqli(?:_connect)?|new PDO)\([^(),]+,|(?i:wifi)\.begin\()[^(),]+, *{string}`),
	newPattern("client(|openai(|anthropic(|stripe(|github(|bot(", key, randomValue,
		`(?i)(?:client|openai|anthropic|stripe|github|bot)\(["']([\w:.-]+)["']`),

	// Files and addresses
	newPattern("secret 0 |secret 5 |secret 9 |password 0 |password 7 ", password, notWords, `(?:secret|password) [0579] (\S+)`),
	newPattern("snmp-server community ", password, notWords, `snmp-server community (\S+)`),
	newPattern("]:587 |]:465 |]:25 ", password, anyValue, `\]:(?:587|465|25) +[^\s:]+:(\S+)`),
	newPattern(":5432:|:5433:|:6432:|:6543:|:*:", password, anyValue,
		`[\w*]:(?:543[23]|6432|6543|\*):(?:[A-Za-z_][\w-]*|\*):(?:[A-Za-z_][\w.@-]*|\*):(?:([^\s"']+)["']|(\S+))`),
	newPattern("@tcp(|@unix(", password, anyValue, `\w:([^\s"']+)@(?:tcp|unix)\(`),
	newPattern(":$apr1$|:$2a$|:$2b$|:$2y$|:$6$|:$5$|:$y$", password, randomValue, `\w:\$\w+\$([\w$./=]{20,})`),
	newPattern("/api/webhooks/", token, randomValue, `/api/webhooks/\d+/([\w-]+)`),
	newPattern("api.telegram.org/bot", token, randomValue, `/bot\d+:([\w-]+)`),
	newPattern("sk-", key, randomValue, `(?:^|[^A-Za-z])sk-([\w-]{16,})`),

	// A user and a password side by side in prose
	newPattern("login|log in |sign in |credentials|creds", password, notWords,
		`(?i)(?:login|log in|sign in|credentials|creds)(?:\*{0,2}:\*{0,2}| with| as| are| is) `+
			`\x60?[\w.@+-]+\x60?(?: / |:)\x60?([^\s\x60/][^\s\x60]*[^\s\x60.,)"'])`),

	// Other languages, whose words for a password are not set apart by spaces or spelled in ASCII
	newPattern("密码|密碼|密钥|パスワード|비밀번호|пароль|Пароль|contraseña|mot de passe", password, notWords,
		`(?:密码|密碼|密钥|パスワード|비밀번호|ароль|ontraseña|ot de passe)\**\s*(?:[:：=是为は는]|est?)[\s:：*]*["'\x60]?([!#-&(-_a-~]+)`),
}

// reach is how far from a keyword a pattern looks, to either side.
const reach = 400

// findByPattern finds what the patterns match.
func (s *scanner) findByPattern() {
	for _, p := range patterns {
		for _, keyword := range p.keywords {
			for _, part := range s.around(s.offsets[keyword]) {
				s.findMatches(p, part)
			}
		}
	}
}

// around returns the parts of lines that lie within reach of some offsets. Those that overlap are joined.
func (s *scanner) around(offsets []int) (parts []span) {
	for _, offset := range offsets {
		start := max(0, offset-reach)
		start += strings.LastIndexByte(s.text[start:offset], '\n') + 1
		end := lineAt(head(s.text, offset+reach), offset).end
		if last := len(parts) - 1; last >= 0 && start < parts[last].end {
			parts[last].end = end
		} else {
			parts = append(parts, span{start, end})
		}
	}
	return parts
}

func (s *scanner) findMatches(p pattern, part span) {
	for chunk := range chunks(s.textOf(part)) {
		offset := part.start + chunk.start
		for _, match := range p.expression().FindAllStringSubmatchIndex(s.text[offset:part.start+chunk.end], -1) {
			group := 2 + slices.IndexFunc(match[2:], func(at int) bool { return at >= 0 })
			at := span{offset + match[group], offset + match[group+1]}
			if !isCode(head(s.textOf(at), maxJudged)) {
				s.addIf(at, p.kind, p.need)
			}
		}
	}
}
