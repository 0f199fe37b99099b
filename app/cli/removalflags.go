package cli

import (
	"github.com/spf13/pflag"

	"tokay/model/export"
)

// removalFlags say what to leave out of a file that is to be shared.
type removalFlags struct {
	each export.Removal
	// all stands for every flag that sets a field of each.
	all bool
}

func (f *removalFlags) register(set *pflag.FlagSet) {
	set.BoolVar(&f.all, "remove-all", false, "remove all that the other flags of this section remove")
	for _, removal := range export.Removals() {
		set.BoolVar(removal.Option(&f.each), removal.Flag, false, "remove "+removal.Description)
	}
}

func (f *removalFlags) chosen() export.Removal {
	if f.all {
		return export.RemoveAll()
	}
	return f.each
}
