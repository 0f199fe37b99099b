package redact

import (
	"bytes"
	"regexp"
	"strings"

	"tokay/model"
)

// A name without a dot, such as "wiki", cannot be told from an ordinary word.
var webHost = regexp.MustCompile(`(?i)(?:https?|wss?|ftp):\\*/\\*/(?:[^\s/@"]*@)?(?:www\.)?([\pL\pN_-]+(?:\.[\pL\pN_-]+)+)`)

// hostsOf returns the hosts of the recording's web URLs. They also stand alone, in DNS
// markers, connection keys and the names of threads.
func hostsOf(p *model.Profile) map[string]bool {
	hosts := map[string]bool{}
	collect := func(text string) {
		if !strings.Contains(text, "/") {
			return
		}
		for _, match := range webHost.FindAllStringSubmatch(text, -1) {
			hosts[strings.ToLower(match[1])] = true
		}
	}
	for _, page := range p.Pages {
		collect(page.URL)
	}
	for i := range p.Funcs {
		collect(p.Funcs[i].Name)
		collect(p.Funcs[i].File)
	}
	seen := map[*string]bool{} // threads may share one table
	for i := range p.Threads {
		collect(p.Threads[i].Site)
		markers := &p.Threads[i].Markers
		if len(markers.Strings) > 0 && !seen[&markers.Strings[0]] {
			seen[&markers.Strings[0]] = true
			for _, text := range markers.Strings {
				if !strings.HasPrefix(text, "data:") {
					collect(text)
				}
			}
		}
		for row := range markers.Len() {
			if payload := markers.Payloads.At(row); bytes.IndexByte(payload, '/') >= 0 {
				collect(string(payload))
			}
		}
	}
	return hosts
}

// namesHost reports whether a word holds one of the recording's hosts, or a name under one.
func (r *Redactor) namesHost(word string) bool {
	if len(r.hosts) == 0 || !strings.Contains(word, ".") {
		return false
	}
	const longestHost = 253
	for name := range strings.FieldsFuncSeq(strings.ToLower(word), func(c rune) bool { return strings.ContainsRune(`/\+~%$`, c) }) {
		name = strings.TrimRight(name, ".")
		name = name[max(0, len(name)-longestHost):]
		for more := true; more; _, name, more = strings.Cut(name, ".") {
			if r.hosts[name] {
				return true
			}
		}
	}
	return false
}
