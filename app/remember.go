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
func (d *Document) saved() settings.Settings { return d.options.saved() }

func (o Options) saved() settings.Settings {
	if o.Settings == nil {
		return settings.Settings{}
	}
	return o.Settings.Get()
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
	// The addresses of stacks that Tokay unwinds depend on the binaries, and so on the very fix that is looked up.
	if holdsStackBytes(p) {
		sum = 0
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

// ownFix returns a library's present fix without the parts that came from the options.
func (d *Document) ownFix(id model.LibID) symbolicate.Fix {
	fix := d.Snapshot().Libraries[id].Fix
	first := d.firstFixes[id]
	recalled := d.recalledFixes[id]
	if fix.File == first.File && fix.Arch == first.Arch {
		fix.File = recalled.File
		fix.Arch = recalled.Arch
	}
	if fix.Bias == first.Bias && fix.BiasSet == first.BiasSet {
		fix.Bias = recalled.Bias
		fix.BiasSet = recalled.BiasSet
	}
	return fix
}

// rememberFix saves what the user has fixed of a library.
func (d *Document) rememberFix(id model.LibID) error {
	lib := &d.Profile.Libs[id]
	fix := d.ownFix(id)
	// The settings may keep the change for later, so it must not hold on to the profile.
	libID := lib.ID
	key := profileKey(d.Profile, lib)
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
