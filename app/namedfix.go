package app

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"tokay/model"
	"tokay/symbolicate"
)

// NamedFix is a fix from the command line, for whichever libraries FindLibs finds.
type NamedFix struct {
	Library string
	symbolicate.Fix
}

var idPunctuation = strings.NewReplacer("-", "", "{", "", "}", "")

// FindLibs returns the libraries that have this name, path or ID.
func FindLibs(p *model.Profile, name string) []model.LibID {
	id := idPunctuation.Replace(name)
	if id == "" {
		return nil
	}
	var found []model.LibID
	for i := range p.Libs {
		lib := &p.Libs[i]
		// A UUID, as Apple's tools print it, is an ID without its age.
		hasID := strings.EqualFold(id, lib.ID) || strings.EqualFold(id+"0", lib.ID) || strings.EqualFold(id, lib.CodeID)
		if hasID || name == lib.Name || name == lib.DebugName || name == lib.Path {
			found = append(found, model.LibID(i))
		}
	}
	return found
}

// applyNamedFixes overrides the fixes of a profile's libraries, field by field.
func applyNamedFixes(p *model.Profile, named []NamedFix, fixes []symbolicate.Fix) {
	for _, next := range named {
		for _, lib := range FindLibs(p, next.Library) {
			fix := &fixes[lib]
			fix.File = cmp.Or(absolute(next.File), fix.File)
			fix.Arch = cmp.Or(next.Arch, fix.Arch)
			if next.HasBias() {
				setBias(fix, &p.Libs[lib], next.Bias)
			}
		}
	}
}

// setBias gives a library's fix an offset. An offset of 0 corrects something only where the profile
// is an export that includes another, so elsewhere it leaves the fix without an offset.
func setBias(fix *symbolicate.Fix, lib *model.Lib, offset int64) {
	includesOffset := lib.Saved != nil && lib.Saved.Bias != 0
	fix.Bias = offset
	fix.BiasSet = offset == 0 && includesOffset
}

// ParseOffset reads a signed hexadecimal number, with or without "0x".
func ParseOffset(text string) (int64, error) {
	digits := strings.ToLower(strings.TrimSpace(text))
	sign := ""
	if strings.HasPrefix(digits, "-") || strings.HasPrefix(digits, "+") {
		sign, digits = digits[:1], digits[1:]
	}
	offset, err := strconv.ParseInt(cmp.Or(sign, "+")+strings.TrimPrefix(digits, "0x"), 16, 64)
	if err != nil {
		return 0, fmt.Errorf("%q is not a hexadecimal offset such as 0x1000 or -0x1000", text)
	}
	return offset, nil
}
