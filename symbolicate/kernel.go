package symbolicate

import (
	"slices"

	"tokay/model"
	"tokay/symbolicate/internal/kallsyms"
	"tokay/symbolicate/internal/locate"
	"tokay/symbolicate/internal/object"
)

// A copy of /proc/kallsyms has no build ID and no code, so neither can tie it to a recording. But it says
// where the kernel and each module lay, which changes with every boot, and so does the recording.

const sameBoot = "it puts the code where the profile records it, so it comes from the same boot"

func isSymbolList(c *candidate) bool { return c.info.Format == object.Kallsyms }

// withSymbolListOfSameBoot takes the lists of kernel symbols out of the contenders, and puts back the
// first that the recorded mapping speaks for. It judges the others.
func (s *search) withSymbolListOfSameBoot(contenders []*candidate) []*candidate {
	contenders = slices.DeleteFunc(contenders, isSymbolList)
	found := false
	for _, c := range s.candidates {
		idsDecide := s.module.HasID() && c.info.ID != ""
		if !isSymbolList(c) || !c.readable() || idsDecide {
			continue
		}
		list, err := s.job.openSymbolList(c.source)
		if err != nil {
			s.job.markBroken(c.source, err)
			continue
		}
		objection := objectionToSymbolList(list, s.lib.Mappings)
		switch {
		case objection != "":
			c.judge(Contradicted, objection)
		case found:
			c.judge(Spare, tellsAsMuch)
		default:
			c.support = sameBoot
			contenders = append(contenders, c)
			found = true
		}
	}
	return contenders
}

// objectionToSymbolList says why a list may be of another boot than the mappings, or is empty.
func objectionToSymbolList(list *kallsyms.File, mappings []model.Mapping) string {
	if len(mappings) == 0 {
		return "it has no build ID, and the profile does not say where the code lay"
	}
	isModule := len(list.Ends) == 0
	index := slices.IndexFunc(mappings, func(m model.Mapping) bool {
		return m.Start == list.Start && (isModule || slices.Contains(list.Ends, m.End))
	})
	if index < 0 {
		return "it puts the code elsewhere than the profile does, so it comes from another boot or build"
	}
	// A kernel that is not moved at boot starts at a round address, and its end may be padded to a page.
	const roundStart, pageSize = 16 << 20, 4096
	if !isModule && list.Start%roundStart == 0 && mappings[index].End%pageSize == 0 {
		return "it has no build ID, and other builds of the kernel lie at the same addresses"
	}
	return ""
}

// chosenModule narrows the user's choice of a list of kernel symbols to the module that the search is for.
func (s *search) chosenModule(path string) string {
	infos, _ := s.job.identify(path)
	module := s.module.KernelModule()
	if module == "" || len(infos) == 0 || infos[0].Name != kallsyms.KernelName {
		return path
	}
	return locate.Member(path, module)
}

// adviceOnKernel says which file would name the kernel or a module of it. It is empty for other libraries.
func (s *search) adviceOnKernel() string {
	const orCopy = ", or a copy of /proc/kallsyms that root made in the boot that was recorded."
	switch {
	case s.module.IsKernel():
		return "Add the kernel's vmlinux" + orCopy
	case s.module.KernelModule() != "":
		return "Add the module's .ko file" + orCopy
	}
	return ""
}
