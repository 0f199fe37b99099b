package app

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"

	"tokay/app/settings"
	"tokay/model"
	"tokay/symbolicate"
)

// remember changes the settings, if the document has any.
func (d *Document) remember(change func(*settings.Settings)) error {
	if d.options.Settings == nil {
		return nil
	}
	return d.options.Settings.Update(change)
}

// saved returns the settings, which are empty if the document has none.
func (d *Document) saved() settings.Settings {
	if d.options.Settings == nil {
		return settings.Settings{}
	}
	return d.options.Settings.Get()
}

// profileKey identifies a library within one recording, wherever the file is moved to.
// It covers the addresses, and an export holds them with the offset added, so an offset
// that was saved for a profile is never found for that profile's export.
func profileKey(p *model.Profile, lib *model.Lib) string {
	text := fmt.Appendf(nil, "%s %.0f %q %q ", p.Meta.Format, p.Meta.StartTime, lib.ID, lib.Path)
	// Sum the addresses, so that the key survives a change in the order in which the reader lists them.
	var sum uint64
	for _, address := range lib.Addresses {
		sum += address.Value + address.Offset
	}
	hash := sha256.Sum256(binary.LittleEndian.AppendUint64(text, sum))
	return hex.EncodeToString(hash[:16])
}

func recallFix(s *settings.Settings, p *model.Profile, lib *model.Lib) symbolicate.Fix {
	own := s.ProfileFixes[profileKey(p, lib)]
	file := own
	if lib.ID != "" {
		file = s.Fixes[lib.ID]
	}
	return symbolicate.Fix{File: file.File, Arch: file.Arch, Bias: own.Offset, BiasSet: own.OffsetSet}
}

// rememberFix saves a library's present fix.
func (d *Document) rememberFix(id model.LibID) error {
	lib, fix := &d.Profile.Libs[id], d.Snapshot().Libraries[id].Fix
	// The settings may keep the change for later, so it must not hold on to the profile.
	libID, key := lib.ID, profileKey(d.Profile, lib)
	return d.remember(func(s *settings.Settings) {
		own := settings.Fix{File: fix.File, Arch: fix.Arch, Offset: fix.Bias, OffsetSet: fix.BiasSet}
		if libID != "" {
			storeFix(s.Fixes, libID, settings.Fix{File: fix.File, Arch: fix.Arch})
			own = settings.Fix{Offset: fix.Bias, OffsetSet: fix.BiasSet}
		}
		storeFix(s.ProfileFixes, key, own)
	})
}

func storeFix(fixes map[string]settings.Fix, key string, fix settings.Fix) {
	if fix == (settings.Fix{}) {
		delete(fixes, key)
	} else {
		fixes[key] = fix
	}
}
