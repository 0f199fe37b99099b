package redact

import (
	"regexp"
	"strings"

	"tokay/model"
)

// Gecko spells a label as fixed text, and perhaps a space and a detail that it only knows at run time,
// as in "querySelector #inbox". Nothing marks where the fixed text ends.

// labelsWithURLs start the labels whose detail is a URL, in whatever way the page spelled it.
var labelsWithURLs = wordSet(`
	WorkerThreadPrimaryRunnable::Run Worker.postMessage Reflow Layout Paint imgLoader::LoadImage ImageLoader::Notify
	nsImageFrame::OnSizeAvailable RasterImage::Decode DecodePool::SyncRunIfPossible DecodePool::SyncRunIfPreferred
	PresShell::Paint PresShell::DoReflow PresShell::Initialize PrototypeDocumentContentSink::StartLayout
	ChromeUtils::ImportESModule ChromeUtils::Import mozJSSubScriptLoader::DoLoadSubScriptWithOptions
	nsMessageManagerScriptExecutor::LoadScriptInternal`)

// labelsWithNames start the labels whose detail is a name from the browser's own code.
var labelsWithNames = wordSet(`
	EventDispatcher::Dispatch nsObserverService::NotifyObservers PresShell::DoFlushPendingNotifications
	nsJSContext::GarbageCollectNow Services_Resolve SpinEventLoopUntil Task
	EventListenerManager::HandleEventInternal TabChild::RecvAsyncMessage
	BrowserParent::RecvAsyncMessage BrowserParent::RecvSyncMessage BrowserChild::RecvAsyncMessage
	ContentParent::RecvAsyncMessage ContentChild::RecvAsyncMessage nsFrameMessageManager::SendSyncMessage`)

// fixedLabelWords are the words of Gecko's fixed labels, in lower case, besides those of its categories.
const fixedLabelWords = `
	- and animation animations around autofocus build building call callback callbacks candidates cc change
	compilation constructor construction content-visibility custom decoding destroy display drawing element elements
	emit entry evaluate event events execution flush for frame free fullscreen gc gecko global graph handler image
	information instantiate intersection invocation job jobs json list load loader main manager media message method
	microtask microtasks module new notification object observations observer observers of or paint parsing profiler
	queries queryinterface reaction receive rejection rendering report resize resolution reveal script scroll send
	snow steps style stylesheet task the tick timer to transaction update video white worker xul <script>`

var (
	// domCall is a label such as "get Element.clientWidth".
	domCall = regexp.MustCompile(`^([gs]et \w+\.[\w-]+|[\w.]+ constructor)$`)
	// signature is the name of a native function, which Firefox records as a label if it names frames itself.
	signature = regexp.MustCompile(`^([^ (<\[]*[(<\[]|([\w:]+::)?operator\b|non-virtual thunk to |` +
		`([\w:*&]+ ){1,3}[\w:~]+<.*>(::[\w~]+)?\().*([)>\]]|\) const|::[\w~]+)$`)
	requestName = regexp.MustCompile(`^Load \d+: `)
)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// labelWordsOf returns the words that may be fixed text in a label. It returns nil for a profile from another
// profiler, whose labels are the names of functions.
func labelWordsOf(p *model.Profile) map[string]bool {
	if p.Meta.Format != "gecko" && p.Meta.Format != "cleopatra" && p.Meta.Format != "processed" {
		return nil
	}
	words := wordSet(fixedLabelWords)
	for _, category := range p.Categories {
		for word := range strings.FieldsSeq(category.Name + " " + strings.Join(category.Subcategories, " ")) {
			words[bareWord(word)] = true
		}
	}
	return words
}

func bareWord(word string) string { return strings.ToLower(strings.Trim(word, "(),")) }

// label returns a label with its detail judged by what the label is.
func (r *Redactor) label(text string) string {
	first, detail, _ := strings.Cut(text, " ")
	switch {
	case r.labelWords == nil || domCall.MatchString(text):
		return r.FuncName(text)
	case detail == "" || signature.MatchString(text):
		return r.Name(text)
	case r.URLs && labelsWithURLs[first] && r.fixedLength(detail) == 0:
		return first + " " + urlStandIn(detail)
	case labelsWithNames[first] && identifier.MatchString(detail):
		return first + " " + r.Name(detail)
	case r.FreeText:
		return r.fixedPart(r.Text(text))
	}
	return r.Text(text)
}

// urlStandIn returns the stand-in for text that is known to be a URL.
func urlStandIn(url string) string {
	if fileURL.MatchString(url) {
		return removedPath
	}
	return removedURL
}

// fixedPart returns a label's first word and the fixed words after it, and a stand-in for the rest.
func (r *Redactor) fixedPart(label string) string {
	first, detail, _ := strings.Cut(label, " ")
	length := r.fixedLength(detail)
	if length == len(detail) {
		return label
	}
	return first + " " + detail[:length] + removedText
}

// fixedLength returns how much of the start of a label's detail is fixed words and stand-ins.
func (r *Redactor) fixedLength(detail string) int {
	length := 0
	for word := range strings.SplitAfterSeq(detail, " ") {
		bare := bareWord(strings.TrimSuffix(word, " "))
		if !r.labelWords[bare] && !standInWord.MatchString(word) {
			break
		}
		length += len(word)
	}
	return length
}

var standInWord = regexp.MustCompile(`^<(URL|path|address|add-on|text)> ?$`)

// MarkerName returns the name of a marker whose payload has the given type.
func (r *Redactor) MarkerName(name, payloadType string) string {
	if r.FreeText && payloadType == userTimingType {
		// Firefox calls them all by their type, but other browsers use the page's own words.
		return userTimingType
	}
	if r.URLs && payloadType == networkType && requestName.MatchString(name) {
		return requestName.FindString(name) + removedURL
	}
	return r.Name(name)
}
