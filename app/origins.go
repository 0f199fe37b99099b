package app

import (
	"context"
	"io"
)

// Origins are all that an export is made from. It never replaces one of their files.
type Origins struct {
	Documents []*Document
	Runs      []*RunSet
}

// ExportFile writes what fill writes, as safely as Document.Export does.
func (o Origins) ExportFile(ctx context.Context, path string, fill func(io.Writer) error) error {
	err := o.files().checkPath(ctx, path)
	if err != nil {
		return err
	}
	return writeFile(path, fill)
}

// ExportTo is ExportFile to a stream.
func (o Origins) ExportTo(w io.Writer, fill func(io.Writer) error) error {
	err := o.files().checkStream(w)
	if err != nil {
		return err
	}
	return fill(w)
}

func (o Origins) files() *inputFiles {
	inputs := &inputFiles{}
	for _, document := range o.Documents {
		inputs.addDocument(document)
	}
	for _, set := range o.Runs {
		inputs.addSymbolOptions(set.options)
		for _, run := range set.Runs {
			inputs.addProfile(run)
		}
		for _, library := range set.Libraries {
			inputs.addResult(library.Result)
		}
	}
	return inputs
}
