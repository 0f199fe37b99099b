package codeview

import (
	"errors"
	"slices"

	"tokay/app"
	"tokay/internal/symbolicate/sources"
)

// Offer is a download that the user can ask for.
type Offer struct {
	Hosts []string
	// NeedsConsent is set if the user has not agreed to contact them all. Document.AllowHosts records that.
	NeedsConsent bool
	// HasUntrustedHost is set if one is neither the user's own nor well known, so that a file chose it.
	HasUntrustedHost bool
}

func (o *Offer) add(host string, isTrusted bool, access *app.SourceAccess) {
	if !slices.Contains(o.Hosts, host) {
		o.Hosts = append(o.Hosts, host)
	}
	o.NeedsConsent = o.NeedsConsent || !slices.Contains(access.AllowedHosts, host)
	o.HasUntrustedHost = o.HasUntrustedHost || !isTrusted
}

// reply is what came of one download.
type reply struct {
	content []byte
	err     error
}

// Ask has sources downloaded from some hosts from now on, as far as the user has agreed to contact them.
// What has failed before is tried again.
func (r *Reader) Ask(hosts []string) {
	for _, host := range hosts {
		r.isAsked.Store(host, true)
	}
	r.replies.clear()
}

// StopAsking takes back Ask, and also what the command line asked for.
func (r *Reader) StopAsking(hosts []string) {
	for _, host := range hosts {
		r.isAsked.Store(host, false)
	}
}

// mayFetch reports whether the user has asked for a download, in the window or on the command line.
func (r *Reader) mayFetch(download sources.Download, access *app.SourceAccess) bool {
	host := download.Host()
	if isAsked, hasChosen := r.isAsked.Load(host); hasChosen {
		return isAsked.(bool) && slices.Contains(access.AllowedHosts, host)
	}
	if download.IsWellKnown() {
		return access.Given.Download
	}
	return download.IsUsersOwn() && slices.Contains(access.Given.Hosts(), host)
}

// downloaded looks among the earlier downloads, and then makes those that the user has asked for.
// If none brings the file, it offers them.
func (f *finder) downloaded() *file {
	access := f.reader.document.SourceAccess()
	downloads := access.Offered.SourceDownloads(f.source.Recorded, f.record)
	for _, download := range downloads {
		found := f.judge(download.URL(), download.Cached())
		if found != nil {
			return found
		}
	}

	var offer Offer
	for _, download := range downloads {
		answer := f.fetch(download, &access)
		found := f.judge(download.URL(), answer.content)
		if found != nil {
			return found
		}
		if answer.content == nil {
			offer.add(download.Host(), download.IsWellKnown() || download.IsUsersOwn(), &access)
		}
		if answer.err != nil {
			f.failures = append(f.failures, "It was not downloaded from "+download.Host()+": "+answer.err.Error()+".")
		}
		if redirect, ok := errors.AsType[*sources.RedirectError](answer.err); ok {
			offer.add(redirect.Host, false, &access)
		}
	}
	if !f.source.IsPartial {
		f.source.Offer = offer
	}
	return nil
}

// fetch makes a download once. The reply is empty if the download has not been made.
func (f *finder) fetch(download sources.Download, access *app.SourceAccess) reply {
	answer, isKnown := f.reader.replies.get(download.URL())
	if isKnown || !f.reader.mayFetch(download, access) {
		return answer
	}
	if f.request.Effort < Full {
		f.source.IsPartial = true
		f.source.Downloading = append(f.source.Downloading, download.Host())
		return answer
	}
	answer.content, answer.err = download.Fetch(f.ctx, access.AllowedHosts)
	if f.ctx.Err() == nil {
		f.reader.replies.put(download.URL(), answer)
	}
	return answer
}
