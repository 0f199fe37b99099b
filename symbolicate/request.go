// Package symbolicate finds the files that describe a profile's libraries and names the
// sampled addresses from them. It takes libraries, not profiles, so one Run can serve a batch.
package symbolicate

import "tokay/model"

// Options say where to look. The zero value looks at the recorded paths and the system's
// debug folders, and opens no connection.
type Options struct {
	// Paths are the user's folders, files and archives, most preferred first.
	Paths []string
	// Download allows the usual servers: those in DEBUGINFOD_URLS, Mozilla's and Microsoft's.
	Download bool
	// Servers are asked before the usual ones, whether or not Download is set. Each is a
	// debuginfod server, a Breakpad or Microsoft store, or a URL ending in /symbolicate/v5.
	Servers []string
	// CacheDir holds downloads. If empty, it is a folder in the user's cache folder.
	CacheDir string
	// CacheLimit is the most bytes that downloads may fill. 0 means DefaultCacheLimit.
	CacheLimit int64
}

// DefaultCacheLimit leaves room for the debug files of a few Firefox builds.
const DefaultCacheLimit = 20 << 30

// Request asks for the names of one library's addresses.
type Request struct {
	Lib *model.Lib
	Fix Fix
	// Weight orders the work: the heaviest library goes first.
	Weight float64
	// ProfileDir is the folder that the profile lies in, if any. It is searched too.
	ProfileDir string
}

// Fix is the user's correction for one library. The zero value corrects nothing.
type Fix struct {
	// File is used whatever its ID. It may also be a .dSYM bundle, an archive, or one
	// member of an archive, as in "base.apk!/lib/x86/libxul.so".
	File string
	// Arch picks a slice of a fat Mach-O, or an ABI of an APK.
	Arch string
	// Bias is added to the addresses as they were recorded. An export remembers the bias
	// that it includes, so giving it again changes nothing.
	Bias int64
}

// Stage is what is being done for a library.
type Stage string

// The stages, spelled for the user.
const (
	Searching   Stage = "searching"
	Downloading Stage = "downloading"
	Reading     Stage = "reading"
)

// Progress reports on one request.
type Progress struct {
	Request int // index into the requests
	Stage   Stage

	// The rest is set while Downloading.
	Host        string
	Done, Total int64 // bytes; Total is 0 if the server does not say
	// Skip gives up this library's downloads. It still gets a Result, from local files.
	Skip func()
}
