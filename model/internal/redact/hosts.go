package redact

import (
	"bytes"
	"net/netip"
	"regexp"
	"strings"

	"tokay/model"
)

const longestHost = 253

var (
	// webHost leaves out a name without a dot, such as "wiki", which cannot be told from an ordinary word.
	webHost = regexp.MustCompile(
		`(?i)(?:https?|wss?|ftp):\\*/\\*/(?:[^\s/@"]*@)?(?:www\.)?([\pL\pN_-]+(?:\.[\pL\pN_-]+)+)`)

	// These find a host that no URL of the profile names, perhaps with a path after it.
	plainHost = regexp.MustCompile(`^/*(www\.\w|([\p{Ll}\pN_-]+\.)+` +
		`(com|org|net|edu|gov|mil|biz|onion|arpa|lan|corp|intranet|` +
		`localdomain|localhost|example|test|invalid)\.?(/|$))`)
	possibleHost = regexp.MustCompile(`^/*([\pL\pN_-]+\.)+` +
		`([a-z]{2}|app|dev|info|xyz|shop|site|online|cloud|blog|news|local|internal|home)\.?(/|$)`)
	codeFile = regexp.MustCompile(`\.(so|rs|py|cc|mm|sh|ts|go|kt|db|gz)\.?$`)
)

// hostSet holds host names in lower case, without a leading "www.".
type hostSet map[string]bool

// collect adds the host of each web URL in text.
func (s hostSet) collect(text string) {
	if !strings.Contains(text, "/") {
		return
	}
	for _, match := range webHost.FindAllStringSubmatch(text, -1) {
		s[strings.ToLower(match[1])] = true
	}
}

// hostsOf returns the hosts of the recording's web URLs. They also stand alone, in DNS
// markers, connection keys and the names of threads.
func hostsOf(p *model.Profile) hostSet {
	hosts := hostSet{}
	for _, page := range p.Pages {
		hosts.collect(page.URL)
	}
	for i := range p.Funcs {
		hosts.collect(p.Funcs[i].Name)
		hosts.collect(p.Funcs[i].File)
	}
	seen := map[*string]bool{} // threads may share one table
	for i := range p.Threads {
		hosts.collect(p.Threads[i].Site)
		markers := &p.Threads[i].Markers
		if len(markers.Strings) > 0 && !seen[&markers.Strings[0]] {
			seen[&markers.Strings[0]] = true
			for _, text := range markers.Strings {
				if !strings.HasPrefix(text, "data:") {
					hosts.collect(text)
				}
			}
		}
		payloads := markers.Payloads.Cursor()
		for row := range markers.Len() {
			payload := payloads.At(row)
			if bytes.IndexByte(payload, '/') >= 0 {
				hosts.collect(string(payload))
			}
		}
	}
	return hosts
}

// holdsPartOf reports whether text names one of the hosts, or a host under one.
func (s hostSet) holdsPartOf(text string) bool {
	if len(s) == 0 || !strings.Contains(text, ".") {
		return false
	}
	endsName := func(c rune) bool { return c < 0x80 && !isAlphanumeric(byte(c)) && !strings.ContainsRune("._-", c) }
	for name := range strings.FieldsFuncSeq(strings.ToLower(unescape(text)), endsName) {
		name = strings.TrimRight(name, ".")
		name = name[max(0, len(name)-longestHost):]
		for name != "" {
			if s[name] {
				return true
			}
			_, name, _ = strings.Cut(name, ".")
		}
	}
	return false
}

// startsHost reports whether a word looks like a host or starts an IP address.
func startsHost(word, head string, where textKind) bool {
	switch {
	case where == inCode:
		return false
	case startsIPAddress(head):
		return true
	case !strings.Contains(word, "."):
		return false
	}
	if plainHost.MatchString(word) {
		return true
	}
	return where == inText && possibleHost.MatchString(word) && !codeFile.MatchString(word)
}

func startsIPAddress(head string) bool {
	rest := strings.TrimLeft(head, "0123456789abcdefABCDEF.:")
	address := strings.TrimRight(head[:len(head)-len(rest)], ".")
	if strings.Contains(address, ".") {
		address, _, _ = strings.Cut(address, ":") // a port may follow
	}
	// Without a digit, "Face::add" would be one.
	if !strings.ContainsAny(address, ".:") || !strings.ContainsAny(address, "0123456789") {
		return false
	}
	if rest != "" && isAlphanumeric(rest[0]) {
		return false
	}
	_, err := netip.ParseAddr(address)
	return err == nil
}
