package redact

import (
	"slices"
	"strings"
)

func isNameByte(b byte) bool { return isAlnum(b) || b == '_' || b == '-' || b == '.' }

// A label is what a name says of the value that follows it.
type label struct {
	kind Kind
	// least is the evidence that the value needs even in the clearest place.
	least evidence
}

// Every name that has a label contains one of the stems, so most words are quick to pass over.
var stems = new(keywordSet).add(strings.Fields("pass pw secret token key auth cred psk jwt pat salt pepper sess mnemonic seed senha contrase"))

var (
	// qualifiers may follow the word that says what a name holds, as in DB_PASSWORD_PROD.
	qualifiers = setOf(`prod production staging stage dev development test live local old new current backup primary secondary
		admin root user value val plain plaintext text raw hex base b data str string encoded confirmation confirm v wo`)
	passwordWords = setOf(`pass pwd pw pword passcode psk passwort senha contrasena mnemonic sshpass requirepass masterauth storepass keypass
		srcstorepass deststorepass rootpw bindpw dbpass dbpwd dbpw pgpass userpass adminpass rootpass smtppass ftppass authpass`)
	tokenWords = setOf("auth jwt pat salt pepper tokens secrets")
	// otherPasses come before "pass" in names that hold no password.
	otherPasses = setOf("proxy fastcgi uwsgi grpc first second last next single multi render low high by tests all must should")
	// secretKeys come before "key" in the name of a secret, as they do not in cache_key.
	secretKeys = setOf(`api secret access private priv signing sign encryption encrypt enc crypto master license licence account shared
		subscription app application auth client service role admin deploy hmac aes jwt session webhook functions consumer unseal
		recovery preshared write`)
	// openWords come before "key" or "token" in the name of something that is no secret.
	openWords = setOf(`public pub publishable page next continuation cancellation cursor idempotency cache storage partition sort
		primary foreign gpg design`)
)

// labelOf returns the label of a name such as DB_PASS, apiKey or --auth-token, if it has one.
func labelOf(name string) (_ label, ok bool) {
	words := wordsOf(name)
	for len(words) > 1 && (qualifiers[words[len(words)-1]] || isDigit(words[len(words)-1][0])) {
		words = words[:len(words)-1]
	}
	// A word that the name lacks counts as empty.
	words = append([]string{"", ""}, words...)
	last := words[len(words)-1]
	previous := words[len(words)-2]
	endsIn := func(ends ...string) bool {
		return slices.ContainsFunc(ends, func(end string) bool { return strings.HasSuffix(last, end) })
	}
	switch {
	case endsIn("password", "passwd", "passphrase"), last == "phrase" && (previous == "pass" || previous == "seed"):
		return label{password, anyValue}, true
	case last == "pass" && previous == "":
		return label{password, notWords}, name != "PASS" && name != "Pass"
	case passwordWords[last]:
		return label{password, anyValue}, last != "pass" || !otherPasses[previous]
	case endsIn("secret"):
		return label{genericSecret, anyValue}, true
	case endsIn("token"):
		return label{token, notWords}, !openWords[previous]
	case endsIn("key", "keys"):
		return keyLabel(name, previous, last)
	case last == "auth" && previous != "":
		return label{password, notWords}, true
	case endsIn("credential", "credentials", "creds", "sessionid", "sessid"), tokenWords[last]:
		return label{token, randomValue}, true
	}
	return label{}, false
}

// keyLabel returns the label of a name whose last word ends in "key" or "keys". previous is the word before that.
func keyLabel(name, previous, last string) (_ label, ok bool) {
	prefix := strings.TrimSuffix(strings.TrimSuffix(last, "s"), "key")
	switch {
	case secretKeys[prefix], prefix == "" && secretKeys[previous]:
		return label{key, notWords}, true
	case prefix == "" && previous != "" && !openWords[previous]:
		return label{key, randomValue}, !hasAny(name, isLower) || strings.Contains(name, "_")
	}
	return label{}, false
}

func hasStem(lower string) bool { return len(stems.offsetsIn(lower)) > 0 }
