package cli

import (
	"net/url"
	"strconv"
	"strings"

	"tokay/model"
)

// threadMatchers are the meanings that a name for --thread can have. The first that fits any thread is taken.
var threadMatchers = []func(thread *model.Thread, name string) bool{hasName, hasProcessOrSite, hasHost}

// findThreads returns the threads that an index or a name stands for.
func findThreads(p *model.Profile, name string) []int {
	index, err := strconv.Atoi(name)
	if err == nil && index >= 0 && index < len(p.Threads) {
		return []int{index}
	}
	for _, matches := range threadMatchers {
		var found []int
		for index := range p.Threads {
			if matches(&p.Threads[index], name) {
				found = append(found, index)
			}
		}
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

func hasName(thread *model.Thread, name string) bool {
	return strings.EqualFold(name, thread.Name)
}

func hasProcessOrSite(thread *model.Thread, name string) bool {
	return name != "" && (strings.EqualFold(name, thread.ProcessName) || strings.EqualFold(name, thread.Site))
}

// hasHost accepts the whole host of a thread's site, with or without its port.
func hasHost(thread *model.Thread, name string) bool {
	// Firefox appends attributes such as "^userContextId=2" to the sites of containers and private windows.
	origin, _, _ := strings.Cut(thread.Site, "^")
	if !strings.Contains(origin, "://") {
		origin = "//" + origin
	}
	site, err := url.Parse(origin)
	if err != nil || site.Hostname() == "" {
		return false
	}
	withoutPort := strings.TrimSuffix(site.Host, ":"+site.Port())
	for _, spelling := range []string{site.Hostname(), withoutPort, site.Host, origin} {
		if strings.EqualFold(name, spelling) {
			return true
		}
	}
	return false
}
