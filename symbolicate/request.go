// Package symbolicate finds the files that describe a profile's libraries and names the
// sampled addresses from them. It takes libraries, not profiles, so one Run can serve a batch.
//
// It reads files, and changes none but its own temporary files and its cache. It opens connections only to the
// servers that its Options allow.
package symbolicate

import (
	"cmp"

	"tokay/model"
)

// Request asks for the names of one library's addresses.
type Request struct {
	Lib *model.Lib
	Fix Fix
	// Weight orders the work: the heaviest library goes first.
	Weight float64
	// ProfileDir is the folder that the profile lies in, if any. It is searched too.
	ProfileDir string
	// ProfileLibs are the profile's libraries. If Lib has only an ID, their paths are tried.
	ProfileLibs []model.Lib
}

// HasOnlyID reports whether a library was recorded with an ID but no name or path, as Firefox
// does for a child process's executable.
func HasOnlyID(lib *model.Lib) bool {
	return moduleOf(lib).HasID() && cmp.Or(lib.Name, lib.DebugName, lib.Path, lib.DebugPath) == ""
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
	// BiasSet makes a Bias of 0 count, so that it takes back the bias that an export includes.
	// Any other Bias counts without it.
	BiasSet bool
}

// HasBias reports whether the fix gives a bias, which may be 0.
func (f Fix) HasBias() bool { return f.BiasSet || f.Bias != 0 }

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
