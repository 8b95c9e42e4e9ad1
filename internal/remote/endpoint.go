package remote

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"strings"
	"unicode"
)

// IsLoopback reports whether a host name or address is this machine's own.
func IsLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

// ParseURL reads the address of a service. Its errors do not quote it, since it may hold a secret.
func ParseURL(text string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimRight(strings.TrimSpace(text), "/"))
	switch {
	case err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https":
		return nil, errors.New("the URL must start with https:// or http:// and name a host")
	case u.User != nil || u.RawQuery != "" || u.Fragment != "":
		return nil, errors.New("the URL must have no password and no query; a key belongs in the environment")
	}
	return u, nil
}

// CheckKey returns an error unless key, which may be empty, can safely be sent to u.
func CheckKey(u *url.URL, key string) error {
	switch {
	case strings.ContainsFunc(key, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsGraphic(r) || r == ' ' }):
		return errors.New("the key has a space or a character that no key has; copy it again")
	case key != "" && u.Scheme != "https" && !IsLoopback(u.Hostname()):
		return fmt.Errorf("refusing to send a key to %s over plain HTTP; use https, or unset the key", u.Hostname())
	}
	return nil
}

// folders matches a path up to the name of its file. It does not match a name such as vendor/model.
var folders = regexp.MustCompile(`^(.*\\|(~|\.\.?|[A-Za-z]:)?/(.*/)?)`)

// ScrubModel makes the name that a service gives its model fit to store. Some local servers give the path of a file.
func ScrubModel(name, key string) string {
	return Scrub(folders.ReplaceAllString(name, ""), key)
}

// Scrub makes a service's own words fit to show: short, and without the key.
func Scrub(text, key string) string {
	const longest = 200
	if key != "" {
		text = strings.ReplaceAll(text, key, "[key]")
	}
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "…"
	}
	return text
}
